"""Tests whether one critic, or version of a rubric, agrees with people better than another."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from redraft.analysis.statistics.agreement_formulas import count_confusion
from redraft.analysis.statistics.intervals import (
    Estimate,
    Rate,
    mean,
    paired_difference,
    percent,
    rate,
    student_t,
    wilson,
)
from redraft.records import Assessment, HumanVerdict, Rubric, Verdict
from redraft.records.versions import (
    Accuracy,
    CriterionChange,
    Measurement,
    Outcome,
    PairedAgreement,
    VersionComparison,
    VersionScores,
)
from redraft.tuning.holdout import Case

RubricAssessments = tuple[Rubric, Sequence[Assessment]]

MIN_HELD_OUT = 10
"""The fewest passes by people, fails by people and groups that a recommendation needs."""
_MORE_UNKNOWN, _UNJUDGED, _CRITERION_SLACK = 0.10, 0.10, 0.02


def verdict_credit(said: Verdict | None, human: HumanVerdict | None) -> float:
    """Return 1 for a verdict that matches people's, 0 for the opposite one, and 0.5 for an unknown.

    An unknown earns what a coin would, so that neither guessing nor declining is a way to gain.
    """
    return float(said == human) if said in ("pass", "fail") else 0.5


def compare_rubrics(
    labelled: Sequence[Case], current: RubricAssessments, candidate: RubricAssessments
) -> VersionComparison:
    return compare_assessments(labelled, current[1], candidate[1], (current[0], candidate[0]))


def compare_assessments(
    labelled: Sequence[Case],
    current: Sequence[Assessment],
    candidate: Sequence[Assessment],
    rubrics: tuple[Rubric, Rubric] | None = None,
) -> VersionComparison:
    """Compare two critics draft by draft. For versions of a rubric, its criteria are compared too."""
    judged = [at for at in range(len(labelled)) if not (current[at].error or candidate[at].error)]
    cases = [labelled[at] for at in judged]
    old, new = ([side[at] for at in judged] for side in (current, candidate))
    humans = [case.human for case in cases]
    gains = [
        verdict_credit(b.verdict, h) - verdict_credit(a.verdict, h)
        for a, b, h in zip(old, new, humans, strict=True)
    ]
    figures = VersionComparison(
        outcome="too_few",
        summary="",
        fails=humans.count("fail"),
        passes=humans.count("pass"),
        groups=len({case.group for case in cases}),
        unjudged=len(labelled) - len(cases),
        current=_measure_agreement(cases, old),
        candidate=_measure_agreement(cases, new),
        gain=_balanced_mean(cases, humans, gains),
        mended=sum(gain > 0 for gain in gains),
        broken=sum(gain < 0 for gain in gains),
        blocking=tuple(
            _compare_criterion(name, cases, (rubrics[0], old), (rubrics[1], new))
            for name in _blocking_criteria(rubrics[0])
        )
        if rubrics
        else (),
        paired=_pair_agreement(cases, old, new),
    )
    outcome, summary = _recommend(figures)
    return figures.model_copy(update={"outcome": outcome, "summary": summary})


def _pair_agreement(
    cases: Sequence[Case], old: Sequence[Assessment], new: Sequence[Assessment]
) -> PairedAgreement:
    stated = [
        (case, a.verdict, b.verdict)
        for case, a, b in zip(cases, old, new, strict=True)
        if {a.verdict, b.verdict} <= {"pass", "fail"}
    ]
    right = [(case.group, a == case.human, b == case.human) for case, a, b in stated]
    tables = (
        count_confusion((a, case.human) for case, a, _ in stated),
        count_confusion((b, case.human) for case, _, b in stated),
    )
    first, second = (
        Accuracy(accuracy=(each.tp + each.tn) / each.n if each.n else None, kappa=each.kappa)
        for each in tables
    )
    return PairedAgreement(
        n=len(stated),
        fixed=sum(b > a for _, a, b in right),
        broken=sum(a > b for _, a, b in right),
        gain=_round_figure(paired_difference(right)),
        a=first,
        b=second,
    )


def _recommend(figures: VersionComparison) -> tuple[Outcome, str]:
    gain, drafts = figures.gain, figures.fails + figures.passes
    if worse := next((each for each in figures.blocking if each.worse), None):
        return "worse", f"Not recommended: the blocking criterion {worse.criterion} {worse.worse}."
    if figures.unjudged > _UNJUDGED * (drafts + figures.unjudged):
        return (
            "too_few",
            f"Not recommended yet: calls failed on {figures.unjudged:,} drafts. Replay it again.",
        )
    if min(figures.fails, figures.passes, figures.groups) < MIN_HELD_OUT or gain is None:
        return "too_few", (
            f"Not recommended yet: too few held-out labels to tell. It takes {MIN_HELD_OUT} fails, "
            f"{MIN_HELD_OUT} passes and {MIN_HELD_OUT} groups, "
            f"and there are {figures.fails:,}, {figures.passes:,} and {figures.groups:,}."
        )
    if gain.high is not None and gain.high < 0:
        return "worse", "Not recommended: it agrees with people less than the version in use."
    if gain.low is None or gain.low <= 0:
        return "no_gain", "Not recommended: no measurable gain over the version in use."
    old, new = figures.current.unknown / drafts, figures.candidate.unknown / drafts
    if new - old > _MORE_UNKNOWN:
        return (
            "no_gain",
            f"Not recommended: it leaves {percent(new)} of drafts unknown, up from {percent(old)}.",
        )
    if (balanced := figures.candidate.balanced) is None or (balanced.low or 0) <= 0.5:
        return (
            "no_gain",
            "Not recommended: it beats the version in use, but is not clearly better than a coin.",
        )
    return (
        "recommended",
        "Recommended: it clearly agrees with people more, and no blocking criterion is worse.",
    )


def _balanced_mean(
    cases: Sequence[Case], truths: Sequence[HumanVerdict | None], values: Sequence[float]
) -> Measurement | None:
    """Return the mean of the fails' mean and the passes' mean, or None without both."""
    sides = {t: [v for v, truth in zip(values, truths, strict=True) if truth == t] for t in set(truths)}
    if len(sides) < 2:
        return None
    means = {truth: fmean(side) for truth, side in sides.items()}
    centre = fmean(means.values())
    # Each draft's influence on that figure. Their plain mean is the figure, and has its sampling error.
    influences = [
        (case.group, centre + (value - means[truth]) * len(values) / (2 * len(sides[truth])))
        for case, truth, value in zip(cases, truths, values, strict=True)
    ]
    found = mean(influences)
    if found.low is None or found.high is None:
        return _round_figure(found)
    # Resampling never draws a loss where it has seen none, so one lucky group would look certain.
    margin = _cluster_margin(influences, centre)
    return _round_figure(
        found._replace(low=min(found.low, centre - margin), high=max(found.high, centre + margin))
    )


def _cluster_margin(values: Sequence[tuple[str, float]], centre: float) -> float:
    """Return the half-width of the cluster-robust t interval."""
    residuals: dict[str, float] = defaultdict(float)
    for group, value in values:
        residuals[group] += value - centre
    groups = len(residuals)
    error = sqrt(sum(each**2 for each in residuals.values()) * groups / (groups - 1)) / len(values)
    return student_t(groups - 1) * error


def _round_figure(found: Estimate | Rate) -> Measurement | None:
    if found.value is None:
        return None
    low, high = (None if each is None else round(each, 9) for each in (found.low, found.high))
    return Measurement(value=round(found.value, 9), low=low, high=high)


def _measure_agreement(cases: Sequence[Case], found: Sequence[Assessment]) -> VersionScores:
    pairs = [(case, each.verdict) for case, each in zip(cases, found, strict=True)]
    fails, passes = (
        _round_figure(rate((case.group, said == human) for case, said in pairs if case.human == human))
        for human in ("fail", "pass")
    )
    balanced = _balanced_mean(
        cases, [c.human for c in cases], [verdict_credit(said, c.human) for c, said in pairs]
    )
    if balanced and balanced.low == balanced.high:  # No spread in a sample is not certainty.
        low, high = wilson(balanced.value * len(cases), len(cases))
        balanced = Measurement(value=balanced.value, low=low, high=high)
    return VersionScores(
        balanced=balanced,
        fails_found=fails,
        passes_found=passes,
        unknown=sum(said not in ("pass", "fail") for _, said in pairs),
    )


def _blocking_criteria(rubric: Rubric) -> list[str]:
    return [each.name for each in rubric.criteria if each.blocking or each.name in rubric.outside_checks]


def _compare_criterion(
    name: str, cases: Sequence[Case], current: RubricAssessments, candidate: RubricAssessments
) -> CriterionChange:
    truths = [_human_verdict_on(name, case) for case in cases]
    old, new = (
        [
            verdict_credit(_critic_verdict_on(name, each), truth)
            for each, truth in zip(side[1], truths, strict=True)
        ]
        for side in (current, candidate)
    )
    before, after = (_balanced_mean(cases, truths, each) for each in (old, new))
    gain = _balanced_mean(cases, truths, [b - a for a, b in zip(old, new, strict=True)])
    checked = [name in (*rubric.checks, *rubric.outside_checks) for rubric, _ in (current, candidate)]
    worse = None
    if name not in _blocking_criteria(candidate[0]):
        worse = "is gone, or no longer blocks"
    elif checked == [True, False]:
        worse = "has lost its check"
    elif gain and (gain.value < -_CRITERION_SLACK or (gain.high or 0) < 0):
        worse = "agrees with people less"
    return CriterionChange(
        criterion=name,
        current=before and before.value,
        candidate=after and after.value,
        gain=gain,
        worse=worse,
    )


def _critic_verdict_on(name: str, found: Assessment) -> Verdict | None:
    return next((each.verdict for each in found.criteria if each.criterion == name), None)


def _human_verdict_on(name: str, case: Case) -> HumanVerdict | None:
    """Return people's verdict on one criterion.

    It comes from their score for it, else their marks on its findings, else their verdict on the draft.
    """
    if scores := [each.scores[name] for each in case.decisions if name in each.scores]:
        return "pass" if fmean(scores) >= 0.5 else "fail"
    findings = case.recorded.findings if case.recorded else ()
    own = {at for at, each in enumerate(findings) if each.criterion == name}
    marks = {(each.finding, each.action) for each in case.decisions if each.finding in own}
    if marks and marks == {(at, "false_alarm") for at in own}:
        return "pass"
    return case.human
