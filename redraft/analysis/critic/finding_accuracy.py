"""Scores the critic's findings and criteria against what reviewers marked."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from redraft.analysis.critic.agreement import AgreementStats, VerdictPair, measure_agreement
from redraft.analysis.critic.critique_stats import Critique
from redraft.analysis.statistics.intervals import Rate, rate
from redraft.records import Decision, HumanVerdict, RoundFacts

PASS_MARK = 0.5
_MOST_TASKS = 30


class ReviewedDraft(NamedTuple):
    """One draft, with everything that people recorded on it."""

    round: RoundFacts
    critique: Critique
    human: HumanVerdict | None
    marks: Sequence[Decision] = ()
    """The marks in force: on findings, missed defects, "marked everything" and corrected scores."""

    def real(self, finding: int) -> bool | None:
        """Return whether most marks call the finding real; None on a tie. A wrong severity is real."""
        said = [each.action != "false_alarm" for each in self.marks if each.finding == finding]
        lead = 2 * sum(said) - len(said)
        return lead > 0 if lead else None

    @property
    def complete(self) -> bool:
        """Whether a reviewer said that they had marked every defect."""
        return any(each.action == "all_marked" for each in self.marks)

    @property
    def missed(self) -> int:
        """The number of defects that the critic missed.

        Overlapping marks are one defect. Omissions cannot be matched, so the longest list counts.
        """
        marks = [each for each in self.marks if each.action == "missed"]
        omissions = Counter(each.reviewer for each in marks if each.start is None or each.end is None)
        count, reach = max(omissions.values(), default=0), 0
        for start, end in sorted(
            (e.start, e.end) for e in marks if e.start is not None and e.end is not None
        ):
            count += start >= reach
            reach = max(reach, end)
        return count


class FinderScore(NamedTuple):
    """The precision and recall of one source of findings: a check, a model or a panel's member."""

    finder: str | None
    """The finder's name. None for all together, which leaves out doubts."""
    precision: Rate
    """The share of its findings that are real. The unknown are unmarked or tied."""
    recall: Rate
    """Its share of all the real defects, in drafts where a reviewer marked everything."""


def score_finders(drafts: Sequence[ReviewedDraft]) -> list[FinderScore]:
    """Score all finders together, then each alone. Return nothing if nothing was marked."""
    if not any(mark.question != "verdict" for each in drafts for mark in each.marks):
        return []
    finders = Counter(name for each in drafts for found in each.critique.findings for name in found.finders)
    return [_score_finder(drafts, finder) for finder in (None, *(name for name, _ in finders.most_common()))]


def _score_finder(drafts: Sequence[ReviewedDraft], finder: str | None) -> FinderScore:
    said: list[tuple[Hashable, bool | None]] = []
    defects: list[tuple[Hashable, bool | None]] = []
    for draft in drafts:
        group, complete = draft.critique.group, draft.complete
        for at, found in enumerate(draft.critique.findings):
            own, real = (finder in found.finders if finder else not found.doubt), draft.real(at)
            if own:
                said.append((group, real))
            if complete and (real or (real is None and own)):
                defects.append((group, real and own))
        defects += [(group, False)] * (draft.missed if complete else 0)
    return FinderScore(finder, rate(said), rate(defects))


def criterion_verdict(draft: ReviewedDraft, criterion: str) -> HumanVerdict | None:
    """Infer people's verdict on one criterion, or return None if they gave no sign.

    People judge whole drafts, so this reads their most specific statement. A bare fail names no criterion.
    """
    if scores := [each.scores[criterion] for each in draft.marks if criterion in each.scores]:
        return "pass" if sum(scores) / len(scores) >= PASS_MARK else "fail"
    marked = [
        draft.real(at)
        for at, each in enumerate(draft.critique.findings)
        if each.criterion == criterion and (not each.doubt or draft.real(at))
    ]
    if any(marked):
        return "fail"
    if draft.human == "pass" or (marked and None not in marked):
        return "pass"
    return "pass" if draft.complete and not marked and not draft.missed else None


def agreement_by_criterion(drafts: Iterable[ReviewedDraft]) -> dict[str, AgreementStats]:
    pairs: dict[str, list[VerdictPair]] = defaultdict(list)
    for draft in drafts:
        for name, verdict, _ in draft.round.criteria:
            pairs[name].append(VerdictPair(draft.critique.group, verdict, criterion_verdict(draft, name)))
    return _measure_each(pairs)


def agreement_by_task(drafts: Sequence[ReviewedDraft]) -> dict[str, AgreementStats]:
    """Return the agreement on each task, the worst first, if a few tasks each have many drafts.

    Such tasks then serve as criteria.
    """
    pairs: dict[str, list[VerdictPair]] = defaultdict(list)
    for draft in drafts:
        pairs[draft.critique.task].append(VerdictPair(draft.critique.group, draft.round.verdict, draft.human))
    if "" in pairs or not 1 < len(pairs) <= min(_MOST_TASKS, len(drafts) // 5):
        return {}
    return dict(sorted(_measure_each(pairs).items(), key=lambda each: each[1].agreement.value or 0))


def agreement_by_member(drafts: Iterable[ReviewedDraft]) -> dict[str, AgreementStats]:
    """Return the agreement of each member of a panel, by its own votes."""
    pairs: dict[str, list[VerdictPair]] = defaultdict(list)
    for draft in drafts:
        for member, verdict in draft.critique.votes:
            pairs[member].append(VerdictPair(draft.critique.group, verdict, draft.human))
    return _measure_each(pairs)


def _measure_each(pairs: Mapping[str, list[VerdictPair]]) -> dict[str, AgreementStats]:
    return {name: found for name, own in pairs.items() if (found := measure_agreement(own)).table.n}
