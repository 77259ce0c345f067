"""Checks that a draft's list of sources agrees with its markers, and that an answer cites something."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from redraft.evidence.abstention import is_abstention
from redraft.evidence.citation_markers import Marker
from redraft.evidence.claims import find_claims
from redraft.evidence.json_fields import Field, read_fields
from redraft.evidence.source_index import index_sources
from redraft.records import Finding, Task
from redraft.text.words import Span

Resolve = Callable[[str], list[int | None]]
"""A function from a name such as "2", "1-3" or an id to its sources, with None for a missing one."""

_LIST_KEYS = frozenset({"citations", "sources", "references", "cited", "source_ids", "sources_used"})
_FOUND_KEYS = frozenset({"found", "answer_found", "answered", "answerable", "has_answer"})
_HEADING = re.compile(
    r"^[#* \t]{0,8}(?:sources?|references|citations)(?: used| cited)?(?:\*{0,2}:\*{0,2}|\*{0,2}[ \t]{0,8}$)",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBERS = re.compile(r"[ \t]*\d{1,3}(?:, ?\d{1,3})*\.?\s*")
_IN_WORDS = re.compile(r"\b(?:source|passage|document)s? \d", re.IGNORECASE)
_ASKS = re.compile(
    r"(?<!not )(?<!n't )(?<!n’t )(?<!never )(?<!need to )(?<!without )"
    r"\b(?:cite|citing|(?:with|include|add) citations)\b",
    re.I,
)
_FOUND = re.compile(r"\b(?:I(?: have|['’]ve)?|(?:my|the) search) (?:found|located|turned up)\b(?! no)")


class _Entry(NamedTuple):
    span: Span
    name: str


def check_declared_citations(
    task: Task, draft: str, found: list[Marker], resolve: Resolve
) -> Iterator[Finding]:
    """Yield the mismatches between the draft's list of sources and its markers, or its lack of both."""
    entries, inline = _read_source_list(draft, found)
    cited = {source for marker in inline for name in marker.names for source in resolve(name)}
    listed = {source for entry in entries or () for source in resolve(entry.name)}
    marked = {marker[:2] for marker in found}
    for span, name in entries or ():
        sources = set(resolve(name))
        if None in sources and span not in marked:
            yield make_citation_finding(
                draft, span, f"The declared source {name} does not exist.", "Take it off the list."
            )
        elif cited and sources - cited - {None}:
            problem = f"Source {name} is declared, but the text never cites it."
            yield make_citation_finding(
                draft, span, problem, "Cite it where it is used, or take it off the list."
            )
    # A list of titles cannot be matched with the markers, so it proves nothing.
    if listed or (entries == [] and read_fields(draft)):
        for marker in inline:
            if missing := {source for name in marker.names for source in resolve(name)} - listed - {None}:
                listed |= missing
                problem = f"{draft[marker.start : marker.end]} is cited in the text, but is not declared."
                yield make_citation_finding(draft, marker[:2], problem, "Add it to the list of sources.")
    if not (found or entries or _IN_WORDS.search(draft)):
        yield from _find_uncited(task, draft)


def keep_text_markers(draft: str, found: Iterable[Marker]) -> list[Marker]:
    """Return the markers that stand in text. In a JSON draft, a list such as [1, 2] is no marker."""
    texts = [each for each in read_fields(draft) if isinstance(each.value, str)]
    inside = {at for each in texts for at in range(each.value_start, each.end)}
    return [marker for marker in found if marker.start in inside or not read_fields(draft)]


def is_listed_citation(field: Field) -> bool:
    """Return whether a JSON draft's value is one of the citations that it declares."""
    return bool(field.keys) and field.keys[-1].lower() in _LIST_KEYS


def _read_source_list(draft: str, found: list[Marker]) -> tuple[list[_Entry] | None, list[Marker]]:
    """Return the entries of the draft's list of sources, if it has one, and the markers outside that."""
    if fields := read_fields(draft):
        entries = [
            _Entry((each.value_start, each.end), str(each.value).strip("[]"))
            for each in fields
            if is_listed_citation(each) and each.value is not None
        ]
        own = {entry.span[0] + 1 for entry in entries}
        has_list = entries or any(f'"{key}"' in draft for key in _LIST_KEYS)
        inline = [marker for marker in found if marker.start not in own]
        return entries if has_list else None, inline
    headings = list(_HEADING.finditer(draft))
    # "Source: [1]" under each of several paragraphs is a way of citing inline.
    if len(headings) != 1:
        return None, found
    at = headings[0].end()
    entries = [_Entry(marker[:2], name) for marker in found if marker.start >= at for name in marker.names]
    if _NUMBERS.fullmatch(draft, at):
        entries = [_Entry(each.span(), each[0]) for each in re.compile(r"\d+").finditer(draft, at)]
    return entries, [marker for marker in found if marker.start < at]


def _find_uncited(task: Task, draft: str) -> Iterator[Finding]:
    """Yield a finding if a draft that cites nothing had to cite, or says that it found an answer."""
    flag = next(
        (each for each in read_fields(draft) if each.keys and each.keys[-1].lower() in _FOUND_KEYS), None
    )
    problem, fix = (
        "The answer claims to have found something, and cites nothing.",
        "Cite the source of each claim.",
    )
    if flag:
        if flag.value is True:
            yield make_citation_finding(draft, (flag.start, flag.end), problem, fix)
        return
    is_required = task.constraints.must_cite or bool(_ASKS.search(task.told or ""))
    if not (is_required or _FOUND.search(draft)):
        return
    index, abstains = index_sources(task), is_abstention(draft)
    for each in find_claims(draft):
        if not (is_required or _FOUND.match(each.text)):
            continue
        near = index.closest(each.stems, 1)
        shared = len(each.stems & near[0].content) if near else 0
        # After "I could not find it", an offer of help is no claim; and a source may itself say "I found".
        if (abstains and shared < 3) or (not is_required and near and "found" in near[0].words):
            continue
        passage = index.passage(near[0]) if near else None
        finding = make_citation_finding(draft, each.span, problem, fix)
        yield finding.model_copy(update={"passage": passage, "evidence": passage and index.quote(near[0])})
        return


def make_citation_finding(draft: str, span: Span, problem: str, fix: str, severity: int = 3) -> Finding:
    return Finding(
        criterion="citations",
        quote=draft[span[0] : span[1]],
        start=span[0],
        end=span[1],
        problem=problem,
        fix=fix,
        severity=severity,
        blocking=True,
    )
