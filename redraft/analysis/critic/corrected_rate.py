"""Estimates the share of all final drafts that people would pass, from a blind audit and the critic."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from redraft.analysis.critic.labels import MAX_MISSING_EFFECT, missing_advice, resolve_labels
from redraft.analysis.statistics.intervals import DRAWS, TAILS, Rate, group_of, percent, rate
from redraft.records import Facts
from redraft.records.wording import format_count


class Stratum(NamedTuple):
    """The final drafts to which the critic gave one verdict."""

    drafts: int
    labelled: int
    passed: int
    missing: int = 0
    """The drafts that were drawn but have no verdict, for a reason that may go with their quality."""


class Bounds(NamedTuple):
    """The estimate under the worst and best values of the missing labels, and an interval over both."""

    worst: float
    """The estimate if every missing label is a fail."""
    best: float
    low: float
    high: float


class CorrectedEstimate(NamedTuple):
    """The corrected pass rate, with the counts that it rests on."""

    bounds: Bounds
    n: int
    """Audited final drafts with a verdict from people."""
    unresolved: int
    """Audited final drafts on which people are tied."""
    passed_over: int
    """Drafts with no label, though others drawn after them have one."""
    unrepresented: int
    """Final drafts in strata of which none has been drawn so far."""
    drafts: int
    critic: Rate
    """The critic's own pass rate on the same final drafts."""
    batches: tuple[str, ...]
    """The batches that were audited. The estimate says nothing of any other."""
    model_labelled: int

    @property
    def estimate(self) -> float:
        """The midpoint of the bounds. A missing label counts half, and borrows nothing from the others."""
        return (self.bounds.worst + self.bounds.best) / 2

    @property
    def low(self) -> float:
        return self.bounds.low

    @property
    def high(self) -> float:
        return self.bounds.high

    @property
    def withheld(self) -> bool:
        """Whether so much is missing that one number would mislead."""
        return self.bounds.best - self.bounds.worst > MAX_MISSING_EFFECT

    @property
    def sentence(self) -> str:
        who = "Reviewers" if self.model_labelled else "People"
        claim = f"; the critic passes {self.critic.percent}" if self.critic.n else ""
        if self.withheld:
            return (
                f"The audit is too incomplete to say how many final drafts {who.lower()} would pass: "
                f"it could be anything from {percent(self.low)} to {percent(self.high)}."
            )
        return f"{who} would pass about {percent(self.estimate)} of the final drafts{claim}."

    @property
    def detail(self) -> str:
        marked = f"; {self.model_labelled:,} model-labelled" if self.model_labelled else ""
        figures = (
            f"95% interval {percent(self.low)} to {percent(self.high)}; {self.n:,} of {self.drafts:,} "
            f"final drafts labelled blind at random; {self.unresolved:,} unresolved{marked}"
        )
        advice = missing_advice(self.passed_over, self.unresolved)
        if self.unrepresented:
            advice.append(
                f"Label more of the sample: it has reached none like "
                f"{format_count(self.unrepresented, 'draft')} "
                "that the critic judged otherwise"
            )
        allowed = ["The interval allows for any value of the labels that are missing"] if advice else []
        return ". ".join([figures, *allowed, *advice])


def estimate_stratified(strata: Sequence[Stratum], seed: int = 0) -> Bounds:
    """Return the rate with every missing label a fail, and a pass, and an interval that covers both.

    The interval is from Jeffreys draws of each stratum's rate and weight, since the usual normal one is far
    too narrow with few labels or a rate near 0 or 1. A stratum with no label counts as wholly missing.
    """
    drafts, labelled, passed, missing = np.array([each for each in strata if each.drafts], dtype=float).T
    drawn, random = labelled + missing, np.random.default_rng(seed)
    weights = random.dirichlet(drafts + 0.5, DRAWS)

    def extreme(filled_in: int, tail: float) -> tuple[float, float]:
        passes = passed + filled_in * missing
        rates = np.where(labelled > 0, passes / np.maximum(drawn, 1), filled_in)
        draws = np.where(
            labelled > 0, random.beta(passes + 0.5, drawn - passes + 0.5, weights.shape), filled_in
        )
        return float(rates @ drafts / drafts.sum()), float(np.quantile((draws * weights).sum(axis=1), tail))

    (worst, low), (best, high) = extreme(0, TAILS[0]), extreme(1, TAILS[1])
    return Bounds(worst, best, min(low, worst), min(max(high, best), 1))


def estimate_corrected_rate(facts: Facts) -> CorrectedEstimate | None:
    """Return the corrected pass rate, or None until a final draft has a blind label drawn at random.

    There is a stratum for each batch and critic's verdict.
    """
    sampled = {batch for (batch, _, _), labels in facts.blind.items() if any(each.random for each in labels)}
    finals = [
        (run, final)
        for run in facts.runs
        if run.batch in sampled and run.stop_reason and (final := run.final)
    ]
    counts: dict[tuple[str, str], Counter[str]] = {}
    for run, final in finals:
        key = run.batch, run.id, final.number
        count = counts.setdefault((run.batch, final.verdict or "unknown"), Counter())
        count["drafts"] += 1
        if labels := [each for each in facts.blind.get(key, ()) if each.random and each.sample != "first"]:
            verdict = resolve_labels(labels, facts.decisions.get(key, ()))
            count[verdict or "unresolved"] += 1
            count["model"] += bool(verdict) and any(each.model_labelled for each in labels)
        elif "final" in facts.unlabelled.get(key, ()):
            count["passed over"] += 1
    batches = sorted({batch for (batch, _), count in counts.items() if count["pass"] + count["fail"]})
    if not batches:
        return None
    audited = [counts[key] for key in sorted(counts) if key[0] in batches]
    strata = [
        Stratum(
            each["drafts"],
            each["pass"] + each["fail"],
            each["pass"],
            each["unresolved"] + each["passed over"],
        )
        for each in audited
    ]
    total = sum(audited, Counter[str]())
    claimed = {"pass": True, "fail": False}
    return CorrectedEstimate(
        estimate_stratified(strata),
        n=total["pass"] + total["fail"],
        unresolved=total["unresolved"],
        passed_over=total["passed over"],
        unrepresented=sum(each.drafts for each in strata if not each.labelled + each.missing),
        drafts=total["drafts"],
        critic=rate(
            (group_of(run), claimed.get(final.verdict or "")) for run, final in finals if run.batch in batches
        ),
        batches=tuple(batches),
        model_labelled=total["model"],
    )
