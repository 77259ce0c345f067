"""The figures that `redraft stats` prints."""

from collections import Counter
from typing import Annotated, get_args

from pydantic import AfterValidator, Field

from redraft.analysis.statistics.agreement_formulas import (
    count_confusion,
    fleiss_kappa,
    krippendorff_alpha,
    share,
    verdict_pairs,
)
from redraft.analysis.verdicts import count_votes, human_verdict
from redraft.records import Facts, Record, Verdict
from redraft.records.facts import total_cost
from redraft.records.job import RESUMABLE

UNFINISHED = "unfinished"

# Adding zero turns the -0.0 that a tiny negative rounds to into 0.0.
RoundedFloat = Annotated[float, AfterValidator(lambda value: round(value, 4) + 0.0)]


class Agreement(Record):
    """The critic against people, over drafts that both passed or failed. Positive means `fail`."""

    n: int
    tp: int
    fp: int
    fn: int
    tn: int
    accuracy: RoundedFloat | None
    kappa: RoundedFloat | None


class Reviewers(Record):
    """Agreement between people, over drafts that two or more of them judged."""

    alpha: RoundedFloat | None
    fleiss: RoundedFloat | None


class CorrectedRate(Record):
    """The corrected pass rate, over the final drafts of the batches that have been audited."""

    estimate: RoundedFloat
    low: RoundedFloat
    high: RoundedFloat
    n: int


class PassRate(Record):
    critic: RoundedFloat | None
    """The rate over final drafts that the critic passed or failed. An unknown is never a fail."""
    corrected: CorrectedRate | None = None
    judged: int = Field(default=0, exclude=True)
    """The number of final drafts that the critic's rate is over."""


class Unjudged(Record):
    """Runs that a failed, cancelled or unfinished call has left with no pass or fail on a final draft."""

    runs: int
    labelled: int
    """Those of them whose final draft has a human verdict."""


class Spending(Record):
    """What the runs' model calls cost."""

    amounts: dict[str, float]
    """The known sum in each currency. The key is empty where no currency was recorded."""
    complete: bool
    """Whether every call is in those sums. If not, they are the least that was spent."""
    text: str
    caveat: str = Field(exclude=True)


class StatsReport(Record):
    runs: int
    rounds: int
    stop_reasons: dict[str, int]
    """Runs by stop reason, the most common first."""
    verdicts: dict[Verdict, int]
    """The critic's verdicts over all rounds. A round with no verdict is in none of the three."""
    agreement: Agreement
    reviewers: Reviewers
    pass_rate: PassRate
    unjudged: Unjudged = Field(exclude=True)
    cost: Spending | None = Field(default=None, exclude_if=lambda cost: cost is None)
    """Left out where no run has a model call on record."""


def compute_stats(facts: Facts) -> StatsReport:
    verdicts = Counter(round_.verdict for run in facts.runs for round_ in run.rounds)
    stops = Counter(UNFINISHED if run.stop_reason is None else run.stop_reason for run in facts.runs)
    return StatsReport(
        runs=len(facts.runs),
        rounds=verdicts.total(),
        stop_reasons=dict(stops.most_common()),
        verdicts={verdict: verdicts[verdict] for verdict in get_args(Verdict)},
        agreement=_measure_agreement(facts),
        reviewers=_measure_reviewers(facts),
        pass_rate=_measure_pass_rate(facts),
        unjudged=_count_unjudged(facts),
        cost=_measure_spending(facts),
    )


def _measure_spending(facts: Facts) -> Spending | None:
    if not any(run.usage and run.usage.calls for run in facts.runs):
        return None
    # The calls of a plan's steps are charged to the plan's own run.
    cost = total_cost(run for run in facts.runs if not run.step_of)
    return Spending(amounts=dict(cost.amounts), complete=cost.is_whole, text=str(cost), caveat=cost.caveat)


def _count_unjudged(facts: Facts) -> Unjudged:
    broken_off = [(run, run.final) for run in facts.runs if run.stop_reason in RESUMABLE]
    runs = [(run, final) for run, final in broken_off if not final or final.verdict not in ("pass", "fail")]
    labels = (facts.decisions.get((run.batch, run.id, final.number), ()) for run, final in runs if final)
    return Unjudged(runs=len(runs), labelled=sum(human_verdict(each) is not None for each in labels))


def _measure_agreement(facts: Facts) -> Agreement:
    table = count_confusion(verdict_pairs(facts))
    return Agreement(n=table.n, accuracy=table.accuracy, kappa=table.kappa, **table._asdict())


def _measure_reviewers(facts: Facts) -> Reviewers:
    drafts = [count_votes(decisions) for decisions in facts.decisions.values()]
    return Reviewers(alpha=krippendorff_alpha(drafts), fleiss=fleiss_kappa(drafts))


def _measure_pass_rate(facts: Facts) -> PassRate:
    # Imported here, since the desk imports this module and has no need of numpy.
    from redraft.analysis.critic.corrected_rate import estimate_corrected_rate

    finals = Counter(final.verdict for run in facts.runs if (final := run.final))
    audit = estimate_corrected_rate(facts)
    return PassRate(
        critic=share(finals["pass"], finals["pass"] + finals["fail"]),
        corrected=None
        if audit is None
        else CorrectedRate(
            estimate=audit.estimate,
            low=audit.low,
            high=audit.high,
            n=audit.n,
        ),
        judged=finals["pass"] + finals["fail"],
    )
