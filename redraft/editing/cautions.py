"""Warns of risky changes in a revision that no finding covers, such as a lost caveat or citation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from redraft.checks.figures.mentions import find_mentions
from redraft.editing.context import EditingContext, changes_between
from redraft.evidence.citation_markers import marker_spans
from redraft.evidence.parsing import parse_text
from redraft.records import Finding, Record, Round
from redraft.records.base import VERDICT_RANK
from redraft.text.diff import Change
from redraft.text.sentences import sentence_spans
from redraft.text.spans import find_touching_changes, project_span, spans_overlap
from redraft.text.words import Span

_CAVEAT = re.compile(
    r"\b(?:not yet|subject to|according to|depending on|provided that|as long as|up to|at least|no more than"
    # With a capital it is the month, unless a verb follows, as on a label: "May contain nuts".
    r"|(?-i:may|MAY|May(?= (?:be|not|also|cause|contain|vary|affect|increase|reduce|require|include)\b))"
    r"|might|could|unless|except|only|however|although|unconfirmed|provisional(?:ly)?|preliminary"
    r"|estimated|approximately|alleged(?:ly)?|reportedly|possibl[ey]|likely|expected to|not guaranteed"
    r"|(?:do|does|did|is|are|was|were|has|have|can|could|will) ?(?:not|n['’]t))\b(?! \d{4})",
    re.IGNORECASE,
)


class Caution(Record):
    kind: Literal["unasked", "caveat", "citation", "figure", "worse"]
    message: str
    change: int | None = None
    """The position of the change that it is about."""


def change_cautions(
    editing: EditingContext, proposal: str, version: Round | None, changes: Sequence[Change] | None = None
) -> list[Caution]:
    """Return the cautions on the changes that lead to the proposal. `version` is the round that it is."""
    old = editing.original.draft
    changes = changes_between(old, proposal) if changes is None else changes
    if editing.run.task.format == "code":
        return list(_find_unasked(editing, version, changes)) if version else []
    mirrored = [Change(*each[2:], *each[:2]) for each in changes]
    found = [
        *(_find_unasked(editing, version, changes) if version else ()),
        *_find_lost_caveats(old, proposal, changes),
        *_find_lost_citations(editing, old, proposal, changes, mirrored),
        *_find_changed_figures(old, proposal, changes, mirrored),
    ]
    return sorted(found, key=lambda caution: caution.change or 0)


def regression_cautions(editing: EditingContext, version: Round | None) -> list[Caution]:
    """Return a caution if an earlier round was assessed as better than this one."""
    if version is None:
        return []
    better = [
        each for each in editing.run.rounds if each.number < version.number and _is_better(each, version)
    ]
    if not better:
        return []
    best = next((each for each in better if not any(_is_better(other, each) for other in better)), better[0])
    message = f"v{version.number} ({_describe(version)}) is worse than v{best.number} ({_describe(best)})."
    return [Caution(kind="worse", message=message)]


def _is_better(one: Round, other: Round) -> bool:
    first, second = one.assessment, other.assessment
    # A revision that broke something is no better for its score.
    if first is None or second is None or one.regression:
        return False
    if first.verdict and second.verdict and first.verdict != second.verdict:
        return VERDICT_RANK[first.verdict] > VERDICT_RANK[second.verdict]
    return first.score is not None and second.score is not None and first.score > second.score


def _describe(round_: Round) -> str:
    verdict, score = (
        (round_.assessment.verdict, round_.assessment.score) if round_.assessment else (None, None)
    )
    return ", ".join(filter(None, [verdict, None if score is None else f"{score:.2f}"]))


def _find_unasked(editing: EditingContext, version: Round, changes: Sequence[Change]) -> Iterator[Caution]:
    """Yield a caution for each change that no finding asked for."""
    lineage, old = editing.lineage(version), editing.original.draft
    # A critique in prose, or an editor's note, may have asked for anything.
    if any(_is_prose_only(each) or (each.sent_back and each.sent_back.note) for each in lineage):
        return
    sentences = sentence_spans(old)
    asked: dict[bool, set[int]] = {True: set(), False: set()}
    for round_ in lineage:
        back = changes_between(round_.draft, old)
        for marked in editing.findings(round_):
            span = marked.finding.span and _widen(project_span(marked.finding.span, back), sentences)
            asked[marked.dismissed].update(_find_answering(marked.finding, span, changes))
    for at, change in enumerate(changes):
        words = old[change.old_start : change.old_end] + version.draft[change.new_start : change.new_end]
        if at not in asked[False] and words.strip():
            who = "only a false alarm" if at in asked[True] else "no finding"
            yield Caution(
                kind="unasked", change=at, message=f"{_describe_change(change)}, and {who} asked for it."
            )


def _is_prose_only(round_: Round) -> bool:
    """Return whether the round may have been faulted without any finding that says where."""
    assessment = round_.assessment
    if round_.sent_back:
        return False
    return assessment is None or (not assessment.findings and assessment.verdict != "pass")


def _widen(span: Span, sentences: Sequence[Span]) -> Span:
    """Widen the span to its whole sentences, and one character on each side.

    Mending a phrase often takes the rest of its sentence, or words just after it.
    """
    near = [each for each in sentences if spans_overlap(each, span)] or [span]
    return min(span[0], near[0][0]) - 1, max(span[1], near[-1][1]) + 1


def _find_answering(finding: Finding, span: Span | None, changes: Sequence[Change]) -> Sequence[int]:
    """Return the positions of the changes that may have been made to mend the finding."""
    if span:
        # The margin is for insertions. A neighbouring sentence that goes with its space was not asked for.
        inner = (span[0] + 1, span[1] - 1)
        near = ((at, changes[at][:2]) for at in find_touching_changes(span, changes))
        return [at for at, (start, end) in near if start == end or spans_overlap((start, end), inner)]
    if finding.criterion == "length":
        return range(len(changes))
    return [at for at, (a, b, c, d) in enumerate(changes) if d - c > b - a]


def _describe_change(change: Change) -> str:
    if change.new_start == change.new_end:
        return "Deleted"
    return "Added" if change.old_start == change.old_end else "Reworded"


def _find_lost_caveats(old: str, new: str, changes: Sequence[Change]) -> Iterator[Caution]:
    for at, (a, b, c, d) in enumerate(changes):
        # The margin takes in a phrase that the change cuts through, such as "is [not] yet".
        before = [
            match.group()
            for match in _CAVEAT.finditer(old, max(a - 12, 0), b + 12)
            if _is_overlapping(match, a, b)
        ]
        if before and not any(
            _is_overlapping(match, c, d) for match in _CAVEAT.finditer(new, max(c - 12, 0), d + 12)
        ):
            yield Caution(kind="caveat", change=at, message=f"Removes a caveat: “{before[0]}”.")


def _is_overlapping(match: re.Match[str], start: int, end: int) -> bool:
    return spans_overlap(match.span(), (start, end))


def _group_by_change(text: str, spans: Sequence[Span], changes: Sequence[Change]) -> dict[int, list[str]]:
    """Return the spans' texts, by the position of the first change that each touches."""
    held: dict[int, list[str]] = {}
    for span in spans:
        for at in find_touching_changes(span, changes)[:1]:
            held.setdefault(at, []).append(text[span[0] : span[1]])
    return held


def _find_lost_citations(
    editing: EditingContext, old: str, new: str, changes: Sequence[Change], mirrored: Sequence[Change]
) -> Iterator[Caution]:
    ids = [source.id.casefold() for source in editing.run.task.sources if source.id]
    added = _group_by_change(new, marker_spans(new, ids), mirrored)
    for at, removed in _group_by_change(old, marker_spans(old, ids), changes).items():
        if lost := Counter(removed) - Counter(added.get(at, ())):
            yield Caution(kind="citation", change=at, message=f"Removes the citation {', '.join(lost)}.")


def _find_changed_figures(
    old: str, new: str, changes: Sequence[Change], mirrored: Sequence[Change]
) -> Iterator[Caution]:
    if not changes:
        return
    meanings: dict[str, object] = {}
    sides = []
    for text, side in ((old, changes), (new, mirrored)):
        parsed = parse_text(text)
        claimed = (each.figure for each in find_mentions(parsed) if not each.figure.incidental)
        figures = {parsed.origin(each[:2]): each for each in claimed}
        meanings |= {
            text[slice(*at)]: (each.values[:1], each.days, each.unit) for at, each in figures.items()
        }
        sides.append(_group_by_change(text, list(figures), side))
    for at in sorted(sides[0].keys() | sides[1].keys()):
        before, after = sides[0].get(at, []), sides[1].get(at, [])
        removed = ", ".join(each for each in before if meanings[each] not in map(meanings.get, after))
        added = ", ".join(each for each in after if meanings[each] not in map(meanings.get, before))
        if removed and added:
            yield Caution(kind="figure", change=at, message=f"Changes a figure: {removed} to {added}.")
        elif removed or added:
            yield Caution(
                kind="figure",
                change=at,
                message=f"{'Removes' if removed else 'Adds'} a figure: {removed or added}.",
            )
