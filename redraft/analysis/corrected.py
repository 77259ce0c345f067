"""What people would say of all the final drafts, from a blind audit of some and the critic's verdicts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from redraft.analysis.intervals import DRAWS, TAILS, Rate, group_of, percent, rate
from redraft.analysis.labels import settled
from redraft.records import Facts


class Stratum(NamedTuple):
    """The final drafts to which the critic gave one verdict."""

    drafts: int
    labelled: int
    passed: int


class Corrected(NamedTuple):
    estimate: float
    low: float
    high: float
    n: int
    """Audited final drafts with a verdict from people."""
    unresolved: int
    """Audited, and tied."""
    drafts: int
    critic: Rate
    """The critic's own pass rate on the same final drafts."""
    batches: tuple[str, ...]
    """Those that were audited. It says nothing of any other."""
    model_labelled: int

    @property
    def sentence(self) -> str:
        who = "Reviewers" if self.model_labelled else "People"
        claim = f"; the critic passes {self.critic.percent}" if self.critic.n else ""
        return f"{who} would pass about {percent(self.estimate)} of the final drafts{claim}."

    @property
    def detail(self) -> str:
        marked = f"; {self.model_labelled:,} model-labelled" if self.model_labelled else ""
        return (
            f"95% interval {percent(self.low)} to {percent(self.high)}; {self.n:,} of {self.drafts:,} "
            f"final drafts labelled blind at random; {self.unresolved:,} unresolved{marked}"
        )


def stratified(strata: Sequence[Stratum], seed: int = 0) -> tuple[float, float, float]:
    """The estimate and its bounds, from Jeffreys draws of each stratum's rate and weight.

    The usual normal interval is far too narrow with few labels or a rate near 0 or 1.
    """
    drafts, labelled, passed = np.array([each for each in strata if each.drafts], dtype=float).T
    # A stratum with no label takes the overall rate here, and may be anything in the draws.
    rates = np.where(labelled > 0, passed / np.maximum(labelled, 1), passed.sum() / labelled.sum())
    estimate = float(rates @ drafts / drafts.sum())
    random = np.random.default_rng(seed)
    draws = random.beta(passed + 0.5, labelled - passed + 0.5, (DRAWS, len(drafts)))
    low, high = np.quantile((draws * random.dirichlet(drafts + 0.5, DRAWS)).sum(axis=1), TAILS)
    return estimate, min(float(low), estimate), max(float(high), estimate)


def corrected(facts: Facts) -> Corrected | None:
    """None until a final draft has a blind label drawn at random. Each batch has strata of its own."""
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
            verdict = settled(labels, facts.decisions.get(key, ()))
            count[verdict or "unresolved"] += 1
            count["model"] += bool(verdict) and any(each.model_labelled for each in labels)
    batches = sorted({batch for (batch, _), count in counts.items() if count["pass"] + count["fail"]})
    if not batches:
        return None
    audited = [counts[key] for key in sorted(counts) if key[0] in batches]
    total = sum(audited, Counter[str]())
    claimed = {"pass": True, "fail": False}
    return Corrected(
        *stratified([Stratum(each["drafts"], each["pass"] + each["fail"], each["pass"]) for each in audited]),
        n=total["pass"] + total["fail"],
        unresolved=total["unresolved"],
        drafts=total["drafts"],
        critic=rate(
            (group_of(run), claimed.get(final.verdict or "")) for run, final in finals if run.batch in batches
        ),
        batches=tuple(batches),
        model_labelled=total["model"],
    )
