"""Every citation names a source that exists, is declared, and holds the figures that it is cited for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice

from redraft.checks.declared import citation_finding, declared_findings, in_text
from redraft.checks.evidence import Evidence, evidence_for, evidence_in, passage_of
from redraft.checks.figures import MOST_FINDINGS, is_small_count
from redraft.checks.markers import Marker, markers, numbers, read_markers
from redraft.checks.mentions import Mention, mentions
from redraft.records import Finding, Passage, Task
from redraft.text.sentences import sentence_spans

__all__ = ["applies", "check", "markers"]

_OWN_LABEL = re.compile(
    r"^(?:(?:passage|source|document) (\d{1,3}):|\[(\d{1,3})\])", re.IGNORECASE | re.MULTILINE
)


def check(task: Task, draft: str) -> list[Finding]:
    return list(islice(_findings(task, draft), MOST_FINDINGS)) if applies(task, draft) else []


def applies(task: Task, draft: str) -> bool:
    return bool(task.sources)


class _Names:
    """What a task's sources may be cited as."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._evidence: dict[int, Evidence] = {}
        self.ids = {source.id.casefold(): at for at, source in enumerate(task.sources, 1) if source.id}
        self.numbers = {at: at for at in range(1, len(task.sources) + 1)}
        if len(task.sources) == 1:
            # Retrieved passages are often pasted as one source that numbers them itself.
            self.numbers |= {int(a or b): 1 for a, b in _OWN_LABEL.findall(task.sources[0].text)}

    def sources(self, name: str) -> list[int | None]:
        """The source behind each number or id in the name; None for one that does not exist."""
        if (key := name.casefold().lstrip("^")) in self.ids:
            return [self.ids[key]]
        if cited := numbers(name):
            return [self.numbers.get(number) for number in cited]
        # Where no source has an id, [follow-up] is more likely a placeholder than a citation.
        return [None] if self.ids or re.match(r"(?:source|doc|ref)", key) else []

    def evidence(self, source: int) -> Evidence:
        """Each source by itself, or every new combination of them would be indexed again."""
        if source not in self._evidence:
            self._evidence[source] = evidence_in(((source, self.task.sources[source - 1].text),))
        return self._evidence[source]

    def marker_for(self, source: int, like: Marker) -> str:
        own_id = self.task.sources[source - 1].id
        return f"[{own_id if own_id and not numbers(like.names[0]) else source}]"


def _findings(task: Task, draft: str) -> Iterator[Finding]:
    names = _Names(task)
    found = in_text(draft, read_markers(draft, names.ids))
    for group, claims in _cited_claims(draft, found) if found else ():
        cited = [source for marker in group for name in marker.names for source in names.sources(name)]
        if None in cited:
            broken = [marker for marker in group if any(None in names.sources(name) for name in marker.names)]
            yield from (
                _out_of_range(names, draft, marker, claims if len(group) == 1 else []) for marker in broken
            )
        elif cited and (finding := _miscited(names, draft, group, {at for at in cited if at}, claims)):
            yield finding
    yield from declared_findings(task, draft, found, names.sources)


def _cited_claims(draft: str, found: list[Marker]) -> Iterator[tuple[list[Marker], list[Mention]]]:
    """Each run of adjacent markers, with the figures between it and the last run in its sentence."""
    groups: list[list[Marker]] = []
    for marker in found:
        if groups and not draft[groups[-1][-1].end : marker.start].strip(" ,"):
            groups[-1].append(marker)
        else:
            groups.append([marker])
    claims = [
        each for each in mentions(draft) if not each.figure.incidental and not is_small_count(each.figure)
    ]
    positions = [claim.figure.start for claim in claims]
    sentences = [start for start, _ in sentence_spans(draft)]
    previous = 0
    for group in groups:
        start = max(previous, sentences[bisect_right(sentences, group[0].start) - 1])
        yield group, claims[bisect_left(positions, start) : bisect_left(positions, group[0].start)]
        previous = group[-1].end


def _holders(task: Task, claims: list[Mention]) -> list[int]:
    """The sources that hold every one of the figures."""
    held = [{fact.source for fact in evidence_for(task).supporting(claim)} for claim in claims]
    return sorted(set.intersection(*held)) if held else []


def _out_of_range(names: _Names, draft: str, marker: Marker, claims: list[Mention]) -> Finding:
    count = len(names.task.sources)
    sound = [name for name in marker.names if None not in names.sources(name)]
    if not sound:
        sound = [str(n) for name in marker.names for n in numbers(name) or () if n in names.numbers]
    holders = _holders(names.task, claims)
    replacement, passage = None, None
    if sound:
        replacement = f"[{', '.join(sound)}]"
    elif len(holders) == 1:
        replacement = names.marker_for(holders[0], marker)
        facts = evidence_for(names.task).supporting(claims[0])
        passage = next(passage_of(fact) for fact in facts if fact.source == holders[0])
    there = "there is only one" if count == 1 else f"there are {count}"
    problem = f"{draft[marker.start : marker.end]} cites a source that does not exist; {there}."
    return _finding(names.task, draft, (marker.start, marker.end), problem, replacement, passage)


def _miscited(
    names: _Names, draft: str, group: list[Marker], cited: set[int], claims: list[Mention]
) -> Finding | None:
    """A figure that no source holds is left to the figures check."""
    task = names.task
    in_cited = [names.evidence(number) for number in cited] if claims else []
    for claim in claims:
        if Evidence.together_support(in_cited, claim) or not (
            elsewhere := evidence_for(task).supporting(claim)
        ):
            continue
        start, end = group[0].start, group[-1].end
        holders = _holders(task, claims)
        right = names.marker_for(holders[0] if holders else elsewhere[0].source, group[0])
        fact = next((fact for fact in elsewhere if fact.source in holders[:1]), elsewhere[0])
        problem = f"“{claim.written}” is in source {fact.source}, not in {draft[start:end]}."
        replacement = right if holders else draft[start:end] + right
        return _finding(task, draft, (start, end), problem, replacement, passage_of(fact))
    return None


def _finding(
    task: Task,
    draft: str,
    span: tuple[int, int],
    problem: str,
    replacement: str | None,
    passage: Passage | None,
) -> Finding:
    fix = f"Cite {replacement}." if replacement else "Cite a source that exists, or remove the citation."
    evidence = task.sources[passage.source - 1].text[passage.start : passage.end] if passage else None
    finding = citation_finding(draft, span, problem, fix, severity=4)
    return finding.model_copy(update={"evidence": evidence, "passage": passage, "replacement": replacement})
