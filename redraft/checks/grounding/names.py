"""Finds names and quotations that the sources do not have."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from redraft.checks.flaw import Flaw
from redraft.evidence.abstention import is_abstention
from redraft.evidence.claims import Claim
from redraft.evidence.parsing import ParsedText
from redraft.evidence.source_index import SourceIndex, SourceSentence
from redraft.evidence.words import Word, plain_words, rarity, stem

_CALENDAR = re.compile(
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|may|june|july|august"
    r"|september|october|november|december|am|pm)$"
)
_QUOTATION = re.compile(r'“([^“”\n]{2,600})”|(?<![\w"])"(?=\S)([^"\n]{2,600})"(?!\w)')
_SPEECH = re.compile(r"\b(?:sa(?:id|ys|ying)|told|wrote|writes|stat(?:ed|es|ing)|added|declared|called)\b")
_OMISSION = re.compile(r"\.{3}|…|\[[^\]]{0,40}\]")
_NAME = re.compile(r"\b(?!(?:The|An?|In|On|At)\b)[A-ZÀ-Þ][^\W\d]{1,40}(?:[ -][A-ZÀ-Þ][^\W\d]{1,40}){0,5}")
_LEAST_QUOTED = 4
_MOST_REPEATED = 12


def find_unknown_names(
    draft: str, claim: Claim, near: list[SourceSentence], index: SourceIndex, asked: SourceIndex
) -> Iterator[Flaw]:
    """Yield the names that no source has, or has for someone else. `draft` is the plain text."""
    words = claim.words
    # In a heading, a capital marks nothing.
    if claim.sentence.kind == "heading" or (
        len(words) > 1 and not any(each.matters and each.written.islower() for each in words)
    ):
        return
    runs = list(_find_name_runs(draft, claim))
    # A name that is also a word, such as Smith, is recognised where the source has a name in its place.
    if words[0].matters and not index.has(words[0]) and not (runs and runs[0].start < 2):
        yield from _find_misattributed(draft, claim, range(1), index)
    for run in runs:
        name = words[run.start : run.stop]
        absent = [word for word in name if not _is_known(word, index) and not asked.has(word)]
        if not absent:
            yield from _find_misattributed(draft, claim, run, index)
        if not absent or "".join(word.plain for word in name) in index.stems or _is_initials(name, index):
            continue
        start, end = name[0].start, name[-1].end - 2 * name[-1].written.endswith(("'s", "’s"))
        said = draft[start:end]
        if other := _find_source_name(words, run, near, index):
            line, right = other
            problem = f"“{said}” is not in the source, which here has “{right}”."
            yield Flaw("name", "contradicted", (start, end), problem, f"Say “{right}”.", line, right)
        else:
            fix = "Use the name that the source gives, or remove it."
            yield Flaw(
                "name",
                "doubt",
                (start, end),
                f"The name “{said}” is not in the source.",
                fix,
                next(iter(near), None),
            )


def find_misquoted(parsed: ParsedText, index: SourceIndex, asked: SourceIndex) -> Iterator[Flaw]:
    """Yield the quotations that no source has. One may hold several sentences, so the whole draft is read."""
    draft = parsed.text
    for match in _QUOTATION.finditer(draft):
        parts = [
            [stem(word) for word in plain_words(part)]
            for part in _OMISSION.split(match[match.lastindex or 0])
        ]
        pairs = [pair for part in parts for pair in pairwise(part)]
        # A question in quotation marks is usually the user's own, reworded.
        if len(pairs) < _LEAST_QUOTED - 1 or match[0][-2] == "?" or is_abstention(match[0]):
            continue
        missing = sum(not any(pair in each.pairs for each in (index, asked)) for pair in pairs)
        if missing:
            around = draft[max(0, match.start() - 40) : match.start()] + draft[match.end() : match.end() + 40]
            sure = missing >= 2 and 3 * missing >= len(pairs) and bool(_SPEECH.search(around))
            problem = "The source does not have these words, which the draft gives as a quotation."
            fix = "Quote the source word for word, or drop the quotation marks."
            line = next(iter(index.closest({each for part in parts for each in part}, 1)), None)
            yield Flaw("name", "absent" if sure else "doubt", match.span(), problem, fix, line)


def _find_misattributed(draft: str, claim: Claim, run: range, index: SourceIndex) -> Iterator[Flaw]:
    """Yield a doubt where the source says the rest of the claim of someone else, and never of this name."""
    name = claim.words[run.start : run.stop]
    own = {word.stem for word in name}
    if not 2 <= len(rest := claim.stems - own) <= _MOST_REPEATED:
        return
    near = [line for line in index.closest(rest) if rest <= line.content]
    if all(own.isdisjoint(line.stems) for line in near) and (
        other := _find_source_name(claim.words, run, near, index)
    ):
        (line, right), start, end = other, name[0].start, name[-1].end
        problem = f"The source says this of “{right}”, and not of “{draft[start:end]}”."
        yield Flaw(
            "name",
            "doubt",
            (start, end),
            problem,
            f"Say “{right}”, if that is another person or thing.",
            line,
        )


def _find_name_runs(draft: str, claim: Claim) -> Iterator[range]:
    """Yield the positions of each run of words that look like a name."""
    words = claim.words
    label_end = claim.sentence.start + claim.text.find(":", 0, 60)

    def is_name(at: int) -> bool:
        word = words[at]
        if (
            not word.matters
            or word.written.islower()
            or not word.written[0].isupper()
            or word.end <= label_end
        ):
            return word.matters and word.written[0].islower() and not word.written.islower()
        opens = at == 0 or any(mark in draft[words[at - 1].end : word.start] for mark in ':"“*(|')
        if opens and word.written[1:].islower():
            return rarity(word.plain) == 1 or (at + 1 < len(words) and _continues_name(draft, words, at + 1))
        return not _CALENDAR.match(word.plain)

    for found, group in groupby(range(len(words)), key=is_name):
        run = list(group)
        cuts = [at for at in run[1:] if draft[words[at - 1].end : words[at].start] not in (" ", "-")]
        if found:
            yield from (range(a, b) for a, b in pairwise([run[0], *cuts, run[-1] + 1]))


def _continues_name(draft: str, words: list[Word], at: int) -> bool:
    """Return whether the word before opens a name, as in "Maria Lopez" and not in "Contact Maria"."""
    before, word = words[at - 1 : at + 1]
    is_next = draft[before.end : word.start] == " " and word.written[0].isupper()
    return is_next and rarity(before.plain) > 0.45 and not before.plain.endswith(("ing", "ed", "ly"))


def _is_known(word: Word, index: SourceIndex) -> bool:
    """Return whether a source has the word. "Italy" supports "Italian", and a full name its initials."""
    if index.has(word) or (word.written.isupper() and word.plain in index.initials):
        return True
    return word.plain.endswith(("an", "ans", "ese", "ish", "ic", "i")) and word.plain[:4] in index.openings


def _is_initials(name: list[Word], index: SourceIndex) -> bool:
    """Return whether the draft spells out the source's "WHO", or its "TX"."""
    if len(name) == 1:
        return any(name[0].plain[0] + later in index.abbreviations for later in name[0].plain[1:20])
    initials = "".join(word.plain[0] for word in name)
    return initials in index.abbreviations


def _find_source_name(
    words: list[Word], run: range, near: list[SourceSentence], index: SourceIndex
) -> tuple[SourceSentence, str] | None:
    """Return the source's name, where the claim repeats a source sentence in all but the name."""
    rest = {word.stem for at, word in enumerate(words) if word.matters and at not in run}
    if not near or len(rest) < 2 or not rest <= near[0].content:
        return None
    before = [word.stem for word in words[max(0, run.start - 2) : run.start]]
    after = [word.stem for word in words[run.stop : run.stop + 2]]
    own = {word.stem for word in words} - {word.stem for word in words[run.start : run.stop]}
    text, found = near[0].sentence.text, set()
    for match in _NAME.finditer(text):
        left, name, right = (
            [stem(word) for word in plain_words(part)]
            for part in (text[max(0, match.start() - 60) : match.start()], match[0], text[match.end() :][:60])
        )
        fits = left[len(left) - len(before) :] == before and right[: len(after)] == after
        if (
            fits
            and own.isdisjoint(name)
            and (match.start() or len(name) > 1 or rarity(match[0].lower()) > 0.4)
        ):
            found.add(match[0])
    return (near[0], found.pop()) if len(found) == 1 else None
