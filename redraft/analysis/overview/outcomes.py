"""Counts how runs ended and what reviewers made of them, and notes where the figures come from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from redraft.analysis.cache import cache_per_snapshot
from redraft.analysis.statistics.agreement_formulas import Confusion, count_confusion, share
from redraft.analysis.verdicts import effective_verdict, human_verdict, is_overridden, judged_drafts
from redraft.records import Facts, HumanVerdict, RunFacts, Verdict


class VerdictCounts(NamedTuple):
    """The number of drafts with each verdict."""

    passed: int
    failed: int
    unknown: int
    unassessed: int

    @property
    def decided(self) -> int:
        return self.passed + self.failed

    @property
    def pass_rate(self) -> float | None:
        return share(self.passed, self.decided)


class LoopOutcomes(NamedTuple):
    """What the loop did, by its own critic's account."""

    runs: int
    rounds: int
    stops: Counter[str | None]
    """Runs by stop reason; None is a run still to finish."""
    revisions: Counter[int]
    """Runs by how many revisions they had. A run with no draft is left out."""
    rejected: int
    regressions: int
    first: VerdictCounts
    final: VerdictCounts

    @property
    def total_revisions(self) -> int:
        return sum(count * runs for count, runs in self.revisions.items())


class ReviewOutcomes(NamedTuple):
    """What people's decisions in force say of the loop's drafts."""

    drafts: Confusion
    no_defect_finals: Confusion
    """The matrix for the final drafts of runs that stopped with `no_material_defect`."""
    overrides: int
    final: VerdictCounts
    """The effective verdicts of final drafts."""


class Provenance(NamedTuple):
    """The critics, rubric versions and labels behind a pooled figure, which a reader must be told."""

    critics: tuple[str | None, ...]
    rubric_versions: tuple[str | None, ...]
    scripted: int
    labels: int = 0
    model_labelled: int = 0
    steps: int = 0
    """Steps of plans, left out since their runs are counted."""


class Outcomes(NamedTuple):
    loop: LoopOutcomes
    review: ReviewOutcomes
    provenance: Provenance


def count_outcomes(facts: Facts, steps: int = 0) -> Outcomes:
    loop = _count_loop(facts.runs)
    return Outcomes(loop, _count_review(facts, loop.final), _find_provenance(facts)._replace(steps=steps))


def _count_verdicts(verdicts: Iterable[Verdict | None] | Counter[Verdict | None]) -> VerdictCounts:
    counts = Counter(verdicts)
    return VerdictCounts(counts["pass"], counts["fail"], counts["unknown"], counts[None])


@cache_per_snapshot
def _count_loop(runs: Sequence[RunFacts]) -> LoopOutcomes:
    rejected = [round_ for run in runs for round_ in run.rounds[1:] if not round_.kept]
    return LoopOutcomes(
        runs=len(runs),
        rounds=sum(len(run.rounds) for run in runs),
        stops=Counter(run.stop_reason for run in runs),
        revisions=Counter(len(run.rounds) - 1 for run in runs if run.rounds),
        rejected=len(rejected),
        regressions=sum(round_.regression for round_ in rejected),
        first=_count_verdicts(run.rounds[0].verdict for run in runs if run.rounds),
        final=_count_verdicts(final.verdict for run in runs if (final := run.final)),
    )


def _count_review(facts: Facts, critic_finals: VerdictCounts) -> ReviewOutcomes:
    pairs: list[tuple[Verdict | None, HumanVerdict | None]] = []
    no_defect: list[tuple[Verdict | None, HumanVerdict | None]] = []
    overrides = 0
    # Most drafts have no decision, so start from the critic's tally and move only those that do.
    finals = Counter[Verdict | None](dict(zip(("pass", "fail", "unknown", None), critic_finals, strict=True)))
    for run, round_, decisions in judged_drafts(facts):
        human = human_verdict(decisions)
        pairs.append((round_.verdict, human))
        overrides += is_overridden(round_.verdict, decisions)
        if round_ is run.final:
            finals[round_.verdict] -= 1
            finals[effective_verdict(round_.verdict, decisions)] += 1
            if run.stop_reason == "no_material_defect":
                # The stop reason itself says "pass", even if an imported round has no verdict.
                no_defect.append(("pass", human))
    return ReviewOutcomes(
        count_confusion(pairs), count_confusion(no_defect), overrides, _count_verdicts(finals)
    )


def _find_provenance(facts: Facts) -> Provenance:
    by_model = Counter(each.model_labelled for decisions in facts.decisions.values() for each in decisions)
    return _find_run_provenance(facts.runs)._replace(labels=by_model.total(), model_labelled=by_model[True])


@cache_per_snapshot
def _find_run_provenance(runs: Sequence[RunFacts]) -> Provenance:
    return Provenance(
        critics=tuple(dict.fromkeys(run.critic for run in runs)),
        rubric_versions=tuple(dict.fromkeys(run.rubric_version for run in runs)),
        scripted=sum(run.scripted for run in runs),
    )
