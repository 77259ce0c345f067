import io
import re

import docx
from hypothesis import example, given, settings
from hypothesis import strategies as st

from redraft.exchange.word.comments import CommentText, WordThread
from redraft.exchange.word.export import LaidOutText, WordExport
from redraft.exchange.word.package import Package
from redraft.exchange.word.read_lines import Projection
from redraft.exchange.word.revisions import clean_for_word
from redraft.text.authorship import Authorship
from tests.exchange.documents import comments, resolved

BITS = [
    "wall",
    "the vote.",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "\t",
    "👩‍👩‍👧",
    "e\u0301",
    "שלום",
    "مرحبا",
]
BITS += ["\x00", "\x0b", "\x1b", "\uffff", "\u2028", "\u202e", "<w:p>&amp;", "]]>", "日本", "£20"]
bits = st.lists(st.sampled_from(BITS), max_size=25)


def tracked_docx(original, final, threads, title, author):
    export = WordExport(
        LaidOutText(original), LaidOutText(final), Authorship(original, [(final, author)]), title
    )
    return export.tracked(lambda _: threads).data


def clean_docx(text, title):
    return WordExport(LaidOutText(text), LaidOutText(text), Authorship(text, []), title).clean().data


@st.composite
def cases(draw):
    old = draw(bits)
    new = [draw(st.sampled_from([bit] * 60 + [""] * 8 + BITS)) for bit in old]
    original, final = "".join(old), "".join(draw(st.one_of(st.just(new), bits)))
    edge = st.integers(0, len(original))
    return (
        original,
        final,
        [tuple(sorted(each)) for each in draw(st.lists(st.tuples(edge, edge), max_size=4))],
    )


@settings(max_examples=200)
@given(cases())
@example(("", "", [(0, 0)]))
@example(("", "New.\n", [(0, 0)]))
@example(("\u2028", "\u2028", []))
@example(("One.\n\x0b\nTwo.", "One.\n \u2028\x0b\nTwo.", [(5, 6)]))
@example(("One.\r\r\nTwo. Three.", "One.\r\r\nTwo. Three.", [(7, 11)]))
@example(("One.\r\nTwo.", "", [(6, 10)]))
def test_accepting_gives_the_final_text_and_rejecting_the_original(case):
    original, final, spans = case
    threads = [WordThread([CommentText("\x00", "\x01")], span) for span in spans]
    data = tracked_docx(original, final, threads, "\x02", "\x03")
    assert resolved(data, accept=True) == clean_for_word(final) == Projection(Package(data), trim=False).text
    assert resolved(data, accept=False) == clean_for_word(original)
    for (start, end), (_, _, words) in zip(spans, comments(data), strict=True):
        if quote := clean_for_word(original[start:end]).replace("\n", ""):
            assert words == quote or not clean_for_word(original).strip()


@given(bits.map("".join))
def test_a_clean_file_holds_the_text_and_no_markup(text):
    document = docx.Document(io.BytesIO(clean_docx(text, "T" * 500)))
    assert "\n".join(each.text for each in document.paragraphs) == clean_for_word(text)
    assert not re.search("<w:(ins|del|comment)", document.element.xml)


def test_only_line_ends_and_forbidden_characters_are_altered():
    assert clean_for_word("a\r\nb\rc\x0cd\t\x00🙂\u200f") == "a\nb\nc\nd\t\ufffd🙂\u200f"


def test_only_the_changed_words_are_tracked_and_ids_are_unique():
    original, final = "It cost £30 million in all.\nCut this.\nEnd.", "It cost £20 million in all.\nEnd."
    data = tracked_docx(original, final, [WordThread([CommentText("Omitted.", "Critic")])], "t", "r1")
    body = docx.Document(io.BytesIO(data)).element.body
    assert "It cost" not in "".join(body.xpath(".//w:delText/text()"))
    assert body.xpath("w:p[w:pPr/w:rPr/w:del]//w:delText/text()")
    ids = body.xpath("(.//w:ins | .//w:del | .//w:commentRangeStart)/@w:id")
    assert len(ids) == len(set(ids))
    assert comments(data) == [("Critic", "Omitted.", "It cost £30 million in all.")]


def test_right_to_left_text_is_marked_so():
    body = docx.Document(io.BytesIO(clean_docx("1. שלום עולם ok\nHello שלום", "t"))).element.body
    assert [bool(each.xpath("w:pPr/w:bidi")) for each in body.xpath("w:p")] == [True, False]
    assert body.xpath(".//w:r[w:rPr/w:rtl]/w:t/text()") == ["שלום עולם", "שלום"]
