"""Checks that every cited source exists, is declared, and holds the figures that it is cited for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice

from redraft.checks.declared_citations import (
    check_declared_citations,
    keep_text_markers,
    make_citation_finding,
)
from redraft.checks.figures.check import find_claimed_figures
from redraft.checks.figures.compare import is_small_count
from redraft.checks.figures.lookup import Fact, find_facts
from redraft.checks.figures.mentions import Mention
from redraft.checks.flaw import MOST_FINDINGS
from redraft.evidence.citation_markers import Marker, parse_source_numbers, read_markers
from redraft.evidence.parsing import parse_text
from redraft.evidence.source_index import index_sources
from redraft.records import Finding, Task

_OWN_LABEL = re.compile(
    r"^(?:(?:passage|source|document) (\d{1,3}):|\[(\d{1,3})\])", re.IGNORECASE | re.MULTILINE
)


def check(task: Task, draft: str) -> list[Finding]:
    """Find the citations that are broken, undeclared, missing, or of the wrong source."""
    return list(islice(_find_faults(task, draft), MOST_FINDINGS)) if applies(task, draft) else []


def applies(task: Task, draft: str) -> bool:
    return bool(task.sources)


class _SourceNames:
    """The numbers and ids by which a task's sources may be cited."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.index = index_sources(task)
        self.ids = {source.id.casefold(): at for at, source in enumerate(task.sources, 1) if source.id}
        self.numbers = {at: at for at in range(1, len(task.sources) + 1)}
        if len(task.sources) == 1:
            # Retrieved passages are often pasted as one source that numbers them itself.
            self.numbers |= {int(a or b): 1 for a, b in _OWN_LABEL.findall(task.sources[0].text)}

    def sources(self, name: str) -> list[int | None]:
        """Return the source behind each number or id in the name; None for one that does not exist."""
        if (key := name.casefold().lstrip("^")) in self.ids:
            return [self.ids[key]]
        if cited := parse_source_numbers(name):
            return [self.numbers.get(number) for number in cited]
        # Where no source has an id, [follow-up] is more likely a placeholder than a citation.
        return [None] if self.ids or re.match(r"(?:source|doc|ref)", key) else []

    def holders(self, claims: list[Mention]) -> list[int]:
        """Return the sources that hold every one of the figures."""
        held = [{fact.line.source for fact in find_facts(self.index).supporting(claim)} for claim in claims]
        return sorted(set.intersection(*held)) if held else []

    def marker_for(self, source: int, like: Marker) -> str:
        """Return a marker that cites the source in the style of `like`: by number or by id."""
        own_id = self.task.sources[source - 1].id
        return f"[{own_id if own_id and not parse_source_numbers(like.names[0]) else source}]"


def _find_faults(task: Task, draft: str) -> Iterator[Finding]:
    names = _SourceNames(task)
    found = keep_text_markers(draft, read_markers(draft, names.ids))
    for group, claims in _group_markers(draft, found) if found else ():
        cited = [source for marker in group for name in marker.names for source in names.sources(name)]
        if None in cited:
            broken = [marker for marker in group if any(None in names.sources(name) for name in marker.names)]
            yield from (
                _report_missing_source(names, draft, marker, claims if len(group) == 1 else [])
                for marker in broken
            )
        elif cited and (
            finding := _find_wrong_source(names, draft, group, {at for at in cited if at}, claims)
        ):
            yield finding
    yield from check_declared_citations(task, draft, found, names.sources)


def _group_markers(draft: str, found: list[Marker]) -> Iterator[tuple[list[Marker], list[Mention]]]:
    """Yield each run of adjacent markers, with the figures between it and the last run in its sentence."""
    groups: list[list[Marker]] = []
    for marker in found:
        if groups and not draft[groups[-1][-1].end : marker.start].strip(" ,"):
            groups[-1].append(marker)
        else:
            groups.append([marker])
    parsed = parse_text(draft)
    claims = [
        each
        for each, _ in find_claimed_figures(parsed)
        if not (is_small_count(each.figure) or each.figure.in_name)
    ]
    positions = [parsed.origin(claim.figure[:2])[0] for claim in claims]
    sentences = [0, *(parsed.origin(each[:2])[0] for each in parsed.sentences)]
    previous = 0
    for group in groups:
        start = max(previous, sentences[bisect_right(sentences, group[0].start) - 1])
        yield group, claims[bisect_left(positions, start) : bisect_left(positions, group[0].start)]
        previous = group[-1].end


def _report_missing_source(names: _SourceNames, draft: str, marker: Marker, claims: list[Mention]) -> Finding:
    """Return the finding for a marker that cites a source that does not exist."""
    count = len(names.task.sources)
    valid = [name for name in marker.names if None not in names.sources(name)]
    if not valid:
        valid = [
            str(n) for name in marker.names for n in parse_source_numbers(name) or () if n in names.numbers
        ]
    holders, fact, replacement = names.holders(claims), None, ""
    if valid:
        replacement = f"[{', '.join(valid)}]"
    elif len(holders) == 1:
        replacement = names.marker_for(holders[0], marker)
        fact = next(iter(find_facts(names.index).supporting(claims[0], holders)), None)
    there = "there is only one" if count == 1 else f"there are {count}"
    problem = f"{draft[marker.start : marker.end]} cites a source that does not exist; {there}."
    return _make_finding(names, draft, (marker.start, marker.end), problem, replacement, fact)


def _find_wrong_source(
    names: _SourceNames, draft: str, group: list[Marker], cited: set[int], claims: list[Mention]
) -> Finding | None:
    """Return a finding if a figure is in another source than those cited.

    A figure that is in no source is left to the figures check.
    """
    for claim in claims:
        facts = find_facts(names.index)
        if facts.supporting(claim, cited) or not (elsewhere := facts.supporting(claim)):
            continue
        start, end, holders = group[0].start, group[-1].end, names.holders(claims)
        fact = next((fact for fact in elsewhere if fact.line.source in holders), elsewhere[0])
        right = names.marker_for(fact.line.source, group[0])
        problem = f"“{claim.written}” is in source {fact.line.source}, not in {draft[start:end]}."
        is_only = len(holders or {each.line.source for each in elsewhere}) == 1
        replacement = (right if holders else draft[start:end] + right) if is_only else None
        return _make_finding(names, draft, (start, end), problem, replacement, fact)
    return None


def _make_finding(
    names: _SourceNames,
    draft: str,
    span: tuple[int, int],
    problem: str,
    replacement: str | None,
    fact: Fact | None,
) -> Finding:
    fix = f"Cite {replacement}." if replacement else "Cite the source that says it, or remove the citation."
    shown = (
        {"evidence": names.index.quote(fact.line), "passage": names.index.passage(fact.line)} if fact else {}
    )
    finding = make_citation_finding(draft, span, problem, fix, severity=4)
    return finding.model_copy(update={**shown, "replacement": replacement})
