"""The rule-based reviser: it corrects what the source plainly gives, and removes what it cannot."""

import re
from collections.abc import Sequence

from redraft.checks.declared import MISMATCH
from redraft.checks.fields import fields
from redraft.checks.markers import markers
from redraft.checks.reading import statements
from redraft.records import Finding, Task
from redraft.text.anchor import anchored
from redraft.text.sentences import LIST_MARKER, paragraph_spans, sentence_spans
from redraft.text.words import Span, count_words

_NUMBERED = re.compile(r"^([ \t]*)(\d{1,3})(?=[.)][ \t])", re.MULTILINE)
_ARTICLE = re.compile(r"\b(?:[Aa]n?)(?= $)")
_VOWEL_SOUND = re.compile(
    r"[$£€]?(?:8|1[18](?:,\d{3})*(?!,?\d))|(?i:(?!one\b|eu|uni|us[eu])[aeiou]|hour|honest)"
)


def mend(task: Task, draft: str, findings: Sequence[Finding]) -> str | None:
    """The draft with the findings mended, or None where none can be. It never empties a draft."""
    located = [anchored(finding, draft, ()) for finding in findings if not finding.unverified]
    placed = [(finding.span, finding) for finding in located if finding.span]
    ids = [source.id for source in task.sources if source.id]
    citations = set(markers(draft, ids))
    sentences = {each[:2] for each in statements(draft)}
    edits: dict[Span, str] = {}
    doomed: list[Span] = []
    for span, finding in placed:
        if finding.replacement == "" and span in sentences:
            doomed.append(span)
        elif finding.replacement is not None:
            edits |= {span: finding.replacement, **_article(draft, span[0], finding.replacement)}
        elif span in citations and finding.severity != MISMATCH:
            edits[_with_space(draft, span)] = ""
        elif not _takes_rewording(finding):
            doomed.append(span)
    for attempt in (_removals(draft, doomed) | edits, edits):
        text = _applied(draft, attempt)
        if text != draft and _says_something(text, ids) and (fields(text) or not fields(draft)):
            return text
    return None


def _takes_rewording(finding: Finding) -> bool:
    """A banned word or a missing citation is no reason to lose a sentence that may be true."""
    return finding.criterion in ("constraints", "citations")


def _article(draft: str, at: int, replacement: str) -> dict[Span, str]:
    """Keeps "an 8-month lease" from becoming "an 6-month lease"."""
    article = _ARTICLE.search(draft, max(0, at - 3), at)
    if article is None or replacement.startswith("["):
        return {}
    # A capital A in mid-sentence is a name, as in "Plan A".
    if article[0] == "A" and draft[: article.start()].rstrip(" ")[-1:].isalnum():
        return {}
    return {article.span(): article[0][0] + ("n" if _VOWEL_SOUND.match(replacement) else "")}


def _with_space(draft: str, span: Span) -> Span:
    start, end = span
    if draft[start - 1 : start] == " " and not draft.startswith("[", end):
        return start - 1, end
    return (
        (start, end + 1) if draft[start - 1 : start] in ("", "\n") and draft[end : end + 1] == " " else span
    )


def _removals(draft: str, doomed: list[Span]) -> dict[Span, str]:
    """Edits that take out each sentence touched, with the space or line break that it leaves behind."""
    touched = bytearray(len(draft))
    for start, end in doomed:
        touched[start:end] = b"\1" * (end - start)
    paragraphs = paragraph_spans(draft)
    cuts: list[Span] = []
    emptied = []
    for start, end in paragraphs:
        sentences = [(start + a, start + b) for a, b in sentence_spans(draft[start:end])]
        gone = [any(touched[a:b]) for a, b in sentences]
        emptied.append(all(gone))
        if any(gone) and not all(gone):
            marker = LIST_MARKER.match(draft, start, end)
            sentences[0] = (marker.end() if marker else start, sentences[0][1])
            cuts += _cuts(draft, sentences, gone)
    cuts += _cuts(draft, paragraphs, emptied)
    return dict.fromkeys(cuts, "") | _renumbered(draft, paragraphs, emptied)


def _cuts(draft: str, spans: list[Span], gone: list[bool]) -> list[Span]:
    """Of the gaps on either side of what goes, the wider stays, so a list keeps its distance from prose."""
    cuts = []
    first = None
    for at, is_gone in enumerate([*gone, False]):
        if is_gone and first is None:
            first = at
        elif not is_gone and first is not None:
            start, end = spans[first][0], spans[at - 1][1]
            before = spans[first - 1][1] if first else start
            after = spans[at][0] if at < len(spans) else end
            keeps_before = draft.count("\n", before, start) > draft.count("\n", end, after)
            cuts.append((start, after) if first == 0 or (keeps_before and at < len(spans)) else (before, end))
            first = None
    return cuts


def _renumbered(draft: str, paragraphs: list[Span], emptied: list[bool]) -> dict[Span, str]:
    """Closes the gap that a removed item leaves in a numbered list."""
    edits = {}
    lists: dict[str, tuple[int, int]] = {}
    for (start, end), is_gone in zip(paragraphs, emptied, strict=True):
        if not (item := _NUMBERED.match(draft, draft.rfind("\n", max(0, start - 40), start) + 1, end)):
            continue
        if item.start(2) != start:
            continue
        indent, number = item[1], int(item[2])
        last, removed = lists.get(indent, (0, 0))
        removed = removed if number == last + 1 else 0
        if removed and not is_gone:
            edits[item.span(2)] = str(number - removed)
        lists[indent] = number, removed + is_gone
    return edits


def _applied(draft: str, edits: dict[Span, str]) -> str:
    """An edit inside a stretch that is already replaced or removed is dropped."""
    pieces, at = [], 0
    for start, end in sorted(edits, key=lambda span: (span[0], -span[1])):
        if start >= at or (end > at and not edits[start, end]):
            pieces += [draft[at:start], edits[start, end]]
            at = end
    return "".join(pieces) + draft[at:]


def _says_something(text: str, ids: list[str]) -> bool:
    """A heading, a lead-in or a citation with nothing after it is as empty as no text."""
    bare = _applied(text, dict.fromkeys(markers(text, ids), ""))
    lines = (bare[start:end] for start, end in paragraph_spans(bare))
    return any(count_words(line) and not line.startswith("#") and not line.endswith(":") for line in lines)
