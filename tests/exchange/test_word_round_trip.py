"""A Word upload comes back as it went in. `--word-files FOLDER` puts other files through the property."""

import io
import random
import re
import zipfile
from collections import Counter

import docx
import pytest

from redraft.exchange.documents.read import read_document
from redraft.exchange.word.export import LaidOutText, WordExport
from redraft.layout.word_edits import carry_layout
from redraft.text.authorship import Authorship
from tests.exchange import word_samples
from tests.exchange.documents import word_file
from tests.exchange.word_oracle import STORIES, attribute, canonical, describe, parts, resolve, stories, tag

EDITOR = "The editor"
WORDS = ["granite", "£45", "quite soon", "naïve 🙂", "<b>&amp;", "חומה", "x²"]
KEPT = (
    "drawing",
    "pict",
    "sectPr",
    "footnoteReference",
    "endnoteReference",
    "commentReference",
    "bookmarkStart",
)


def pytest_generate_tests(metafunc):
    if "upload" in metafunc.fixturenames:
        files = {"briefing": word_samples.briefing, "awkward": word_samples.awkward}
        if folder := metafunc.config.getoption("--word-files"):
            files |= {each.name: each.read_bytes for each in sorted(folder.glob("*.docx"))}
        metafunc.parametrize("upload", files.values(), ids=files)


def read(data):
    return read_document(io.BytesIO(data), "a.docx", "draft")


def export(data, final):
    document = read(data)
    layout = document.upload.layout
    return WordExport(
        LaidOutText(document.text, layout),
        LaidOutText(final, carry_layout(layout, document.text, final)),
        Authorship(document.text, [(final, EDITOR)]),
        upload=data,
    )


def words_of(text):
    return [line.split() for line in text.split("\n") if line.strip(" |")]


def has_in_order(written, text):
    """A new file has the text's characters, and also the numbers of its notes."""
    rest = iter(written)
    return all(each in rest for each in text if each not in " |\n")


def edit_at_random(lines, chance):
    at = chance.randrange(len(lines))
    line, is_row = lines[at], "|" in lines[at]
    words = [each.span() for each in re.finditer(r"~~.*?~~|[^\s|]+", line)]
    start, end = chance.choice(words or [(0, 0)])
    match chance.choice(["replace", "replace", "add", "cut", "remove", "insert", "split", "join", "move"]):
        case "replace" if words:
            lines[at] = line[:start] + chance.choice(WORDS) + line[end:]
        case "add" if words:
            lines[at] = f"{line[:end]} {chance.choice(WORDS)}{line[end:]}"
        case "cut" if start and not is_row:
            lines[at] = line[:start].removesuffix(" ") + line[end:]
        case "remove" if len(words_of("\n".join(lines))) > 1:
            del lines[at]
        case "insert" if is_row:
            lines.insert(at + 1, re.sub(r"[^\s|]+", lambda _: chance.choice(WORDS), line))
        case "insert":
            lines.insert(at + chance.randrange(2), " ".join(chance.choices(WORDS, k=4)))
        case "split" if start and not is_row:
            lines[at : at + 1] = line[:start].removesuffix(" "), line[start:]
        case "join" if "|" not in "".join(lines[at : at + 2]):
            lines[at : at + 2] = [" ".join(filter(None, lines[at : at + 2]))]
        case "move" if not is_row:
            lines.insert(0, lines.pop(at))


def count_kept(data):
    return Counter(tag(each) for root in stories(data) for each in root.iter(*(f"{{*}}{n}" for n in KEPT)))


def list_untouched(data, original, final):
    """Return the XML of each paragraph whose line, and the lines beside it, are as they were."""

    def list_settings(text):
        """Return each line with its neighbours, and the blank lines between them."""
        pieces = re.split("(\n+)", f"start\n{text}\nend")
        return {tuple(pieces[at : at + 5]) for at in range(0, len(pieces) - 4, 2)}

    quiet, old = {each[2] for each in list_settings(original) & list_settings(final)}, original.split("\n")
    paragraphs = (each for root in stories(data) for each in root.iter("{*}p"))
    return [
        canonical(each)
        for each in paragraphs
        if (text := "".join(own.text or "" for own in each.iter("{*}t"))) in quiet and old.count(text) == 1
    ]


def test_random_edits_hold_accept_all_reject_all_and_untouched_xml(upload, request):
    data = upload()
    original, before = read(data).text, describe(data)
    rounds, unplaced = request.config.getoption("--word-edits"), []
    for seed in range(rounds):
        chance, lines = random.Random(seed), original.split("\n")
        for _ in range(chance.randint(1, 4)):
            edit_at_random(lines, chance)
        writer = export(data, final := "\n".join(lines))
        tracked, clean = writer.tracked(), writer.clean()
        accepted, rejected = (resolve(tracked.data, accept=each, author=EDITOR) for each in (True, False))
        results = ((clean.data, final), (accepted, final), (rejected, original))
        if notes := [each for each in (*tracked.notes, *clean.notes) if "could not be made" in each]:
            assert all(has_in_order(read(file).text, text) for file, text in results), seed
            unplaced.append((seed, notes[0]))
            continue
        assert [words_of(read(file).text) for file, _ in results] == [
            words_of(text) for _, text in results
        ], seed
        assert describe(rejected) == before, seed
        assert count_kept(clean.data) == count_kept(data), seed
        changes = [each for root in stories(tracked.data) for each in root.iter("{*}ins", "{*}del")]
        if b"txbxContent" not in parts(data)[STORIES[0]]:  # Word keeps two copies of a text box.
            assert len({attribute(each, "id") for each in changes}) == len(changes), seed
        written = {canonical(each) for root in stories(tracked.data) for each in root.iter("{*}p")}
        # A move may as well be read as a move of the lines that it passes.
        if not set(lines[:1]) & set(original.split("\n")[1:]):
            assert set(list_untouched(data, original, final)) <= written, seed
        for file in (tracked.data, clean.data):
            after = parts(file)
            assert [
                name for name, xml in parts(data).items() if after[name] != xml and name not in STORIES
            ] == []
    print(len(unplaced), "of", rounds, "could not be placed:", unplaced[:3])
    assert len(unplaced) <= rounds // 20, unplaced


def test_with_no_edit_every_part_is_byte_for_byte_the_same(upload):
    data = upload()
    assert parts(export(data, read(data).text).tracked().data) == parts(data)


def test_new_words_take_the_formatting_of_the_old_and_new_items_join_their_list():
    data = word_samples.briefing()
    final = (
        read(data)
        .text.replace("£30 million in", "£20 million in")
        .replace("basin.", "basin.\nClear the silt.")
    )
    document = docx.Document(io.BytesIO(export(data, final).clean().data))
    assert "".join(each.text for each in document.paragraphs[1].runs if each.bold) == "£20 million"
    assert [each.text for each in document.paragraphs if each.style.name == "List Number"] == [
        "Close the quay to traffic.",
        "Drain the inner basin.",
        "Clear the silt.",
        "Pour the new footing.",
    ]
    assert [each.text for each in document.comments] == ["Which month?"]


def test_the_desk_shows_the_styles_that_the_file_will_get():
    data = word_samples.briefing()
    final = read(data).text.replace("£30", "nearly £20").replace("Close the quay to traffic.\n", "")
    shown, written = export(data, final).final.layout, read(export(data, final).clean().data).upload.layout
    assert [(each.kind, each.label) for each in shown.blocks] == [
        (each.kind, each.label) for each in written.blocks
    ]
    assert shown.styles == written.styles


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (
            "2027\n",
            "2027\nA remark on the stone.\n",
            "The addition of “A remark on the stone.”.* between the rows",
        ),
        ("Stone |", "Stone | Granite |", "Granite.* number of a table's columns"),
    ],
)
def test_an_edit_that_cannot_be_placed_is_named_and_the_text_still_goes_out(old, new, says):
    data = word_samples.briefing()
    file = export(data, final := read(data).text.replace(old, new)).clean()
    assert re.search(says, file.notes[0])
    numbered = final.replace("in all.", "in all.¹").replace("Before tax", "1 Before tax")
    assert read(file.data).text.replace("|", "").split() == numbered.replace("|", "").split()


def test_an_upload_with_a_damaged_picture_still_gives_its_text():
    data = bytearray(word_samples.briefing())
    picture = next(
        each for each in zipfile.ZipFile(io.BytesIO(data)).infolist() if "/media/" in each.filename
    )
    data[picture.header_offset + 40 + len(picture.filename)] ^= 0xFF
    file = export(bytes(data), read(bytes(data)).text).clean()
    assert "damaged" in file.notes[0] and "Stone" in read(file.data).text


def test_each_change_names_who_made_it():
    first, second, last = (
        "It cost £30 million. It is nice.",
        "It cost £20 million. It is nice.",
        "It cost £20 million.",
    )
    authorship = Authorship(first, [(second, "Redraft"), (last, EDITOR)])
    data = (
        WordExport(LaidOutText(first), LaidOutText(last), authorship, upload=word_file(first)).tracked().data
    )
    changes = [
        (attribute(each, "author"), "".join(each.itertext())) for each in stories(data)[0].iter("{*}del")
    ]
    assert [(author, "30" in text, "nice" in text) for author, text in changes] == [
        ("Redraft", True, False),
        (EDITOR, False, True),
    ]
