"""Puts a finding's replacement into a draft, or removes a sentence, and leaves tidy text.

The replacements come from the checks, such as `redraft/checks/constraints.py`. A new one is added there.
"""

import re
from collections.abc import Sequence

from redraft.evidence.citation_markers import marker_spans
from redraft.evidence.json_fields import read_fields
from redraft.evidence.parsing import parse_text
from redraft.records import Finding, Task
from redraft.text.anchor import anchor_finding
from redraft.text.sentences import LIST_MARKER, paragraph_spans, sentence_spans
from redraft.text.words import Span, count_words

_NUMBERED = re.compile(r"^([ \t]*)(\d{1,3})(?=[.)][ \t])", re.MULTILINE)
_ARTICLE = re.compile(r"\b(?:[Aa]n?)(?= $)")
_VOWEL_SOUND = re.compile(
    r"[$£€]?(?:8|1[18](?:,\d{3})*(?!,?\d))|(?i:(?!one\b|eu|uni|us[eu])[aeiou]|hour|honest)"
)


def apply_replacements(task: Task, draft: str, findings: Sequence[Finding]) -> str | None:
    """Return the draft with each finding's replacement put in, or None if that changes nothing."""
    located = [
        anchor_finding(each, draft, ())
        for each in findings
        if each.replacement is not None and not each.unverified
    ]
    if task.format == "code":
        edited = _apply(draft, {each.span: each.replacement or "" for each in located if each.span})
        return edited if edited.strip() and edited != draft else None
    parsed = parse_text(draft)
    sentences = {parsed.origin(each[:2]) for each in parsed.sentences} if located else set()
    edits: dict[Span, str] = {}
    whole: list[Span] = []
    for span, text in ((each.span, each.replacement) for each in located if each.span):
        if text:
            edits |= {span: text, **_fix_article(draft, span[0], text)}
        elif span in sentences:  # Chatter, or a sentence that is said twice.
            whole.append(span)
        else:
            edits[_extend_over_space(draft, span) if _leaves_a_space(draft, span) else span] = ""
    return (whole and _apply_if_valid(task, draft, _plan_removals(draft, whole) | edits)) or _apply_if_valid(
        task, draft, edits
    )


def remove_sentences(task: Task, draft: str, spans: Sequence[Span]) -> str | None:
    """Return the draft without the sentences that the spans touch, or None if nothing would be left."""
    return _apply_if_valid(task, draft, _plan_removals(draft, spans))


def _apply_if_valid(task: Task, draft: str, edits: dict[Span, str]) -> str | None:
    """Return the edited draft, or None if it is unchanged, says nothing or is no longer JSON."""
    text, ids = _apply(draft, edits), [source.id for source in task.sources if source.id]
    is_whole = text != draft and _has_content(text, ids) and (read_fields(text) or not read_fields(draft))
    return text if is_whole else None


def _fix_article(draft: str, at: int, replacement: str) -> dict[Span, str]:
    """Return the edit that keeps "an 8-month lease" from becoming "an 6-month lease"."""
    article = _ARTICLE.search(draft, max(0, at - 3), at)
    if article is None or replacement.startswith("["):
        return {}
    # A capital A in mid-sentence is a name, as in "Plan A".
    if article[0] == "A" and draft[: article.start()].rstrip(" ")[-1:].isalnum():
        return {}
    return {article.span(): article[0][0] + ("n" if _VOWEL_SOUND.match(replacement) else "")}


def _leaves_a_space(draft: str, span: Span) -> bool:
    """Return whether it is a citation, or whole words whose removal would leave a stray space."""
    words, after = draft[slice(*span)], draft[span[1] : span[1] + 1]
    return words.startswith("[") or (words == words.strip() and not after.isalnum())


def _extend_over_space(draft: str, span: Span) -> Span:
    """Extend a span over the space that removing it would leave."""
    start, end = span
    if draft[start - 1 : start] == " " and not draft.startswith("[", end):
        return start - 1, end
    return (
        (start, end + 1) if draft[start - 1 : start] in ("", "\n") and draft[end : end + 1] == " " else span
    )


def _plan_removals(draft: str, doomed: Sequence[Span]) -> dict[Span, str]:
    """Return edits that take out each sentence touched, with the space or line break that it leaves."""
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
            cuts += _find_cuts(draft, sentences, gone)
    cuts += _find_cuts(draft, paragraphs, emptied)
    return dict.fromkeys(cuts, "") | _renumber(draft, paragraphs, emptied)


def _find_cuts(draft: str, spans: list[Span], gone: list[bool]) -> list[Span]:
    """Return what to cut. Of the gaps on either side, the wider stays, so a list stays apart from prose."""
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


def _renumber(draft: str, paragraphs: list[Span], emptied: list[bool]) -> dict[Span, str]:
    """Return edits that close the gap that a removed item leaves in a numbered list."""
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


def _apply(draft: str, edits: dict[Span, str]) -> str:
    """Return the edited draft. An edit inside a stretch that is already replaced or removed is dropped."""
    pieces, at = [], 0
    for start, end in sorted(edits, key=lambda span: (span[0], -span[1])):
        if start >= at or (end > at and not edits[start, end]):
            pieces += [draft[at:start], edits[start, end]]
            at = end
    return "".join(pieces) + draft[at:]


def _has_content(text: str, ids: list[str]) -> bool:
    """Return whether it has more than headings, lead-ins and citations."""
    bare = _apply(text, dict.fromkeys(marker_spans(text, ids), ""))
    lines = (bare[start:end] for start, end in paragraph_spans(bare))
    return any(count_words(line) and not line.startswith("#") and not line.endswith(":") for line in lines)
