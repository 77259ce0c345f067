"""From signals to chances, by the numbers that `python -m benchmarks.grounding.local fit` wrote."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import NamedTuple

from redraft.checks.calibration import chance_from
from redraft.checks.calibration import chance_good as checks_chance
from redraft.local.examine import Examined
from redraft.local.reading import log_odds
from redraft.records import Task

Weights = Mapping[str, float]
WORTH_A_LOOK = 0.15
_WORST = 3
"""Only so many claims count against a draft, or a long one would fail for its length."""


class Fitted(NamedTuple):
    claim: Weights
    draft: Weights
    pass_at: float
    fail_under: float
    sure_at: float
    """The chance of a fault from which a claim is called unsupported."""

    def chance_faulted(self, claim: Examined) -> float:
        """That people would mark something in it. It must have been read."""
        return chance_from(_sum(self.claim, claim.signals))

    def is_open(self, claim: Examined) -> bool:
        """The model finds no support, and people often mark its like. It keeps a draft from passing."""
        return claim.signals["unsupported"] > 0 and self.chance_faulted(claim) >= WORTH_A_LOOK

    def signals(self, claims: Sequence[Examined], checks: float) -> dict[str, float]:
        """Of a draft. `checks` is the checks' own log odds that it is bad."""
        worst = sorted(_sum(self.claim, each.signals) for each in claims)[-_WORST:]
        return {
            "claims": math.log(sum(map(math.exp, worst))),
            # Between the worst and the mean: among many claims, the model misreads one.
            "contradicted": 2
            * math.log(fmean(math.exp(each.signals["contradicted"] / 2) for each in claims)),
            "checks": checks,
        }

    def chance_good(self, claims: Sequence[Examined], checks: float) -> float:
        """That people would pass the draft, if as many drafts are good as bad."""
        return chance_from(-(_sum(self.draft, self.signals(claims, checks)) if claims else checks))


@cache
def fitted() -> Fitted:
    return Fitted(**json.loads((files("redraft.local") / "fitted.json").read_text(encoding="utf-8")))


def checks_odds(task: Task, draft: str, sure: int) -> float:
    return -log_odds(checks_chance(task, draft, sure))


def _sum(weights: Weights, signals: Mapping[str, float]) -> float:
    return sum(weight * (1 if name == "bias" else signals[name]) for name, weight in weights.items())
