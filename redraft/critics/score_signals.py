"""Turns what the checks and the entailment model saw into the chance that people would pass a draft.

The weights in `fitted.json` are written by `python -m benchmarks.grounding.fit`.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import Literal, NamedTuple

from redraft.checks.grounding.check import ComparedClaim
from redraft.models.local.entailment import Entailment, log_odds
from redraft.records import Finding
from redraft.records.rubric import Thresholds

Signals = dict[str, float]
Method = Literal["checks", "both", "entailment"]
"""What a score rests on. The entailment model is used alone where the checks cannot read the language."""
_SUPPORTED = -4
"""The log odds against a claim that the model finds well supported."""


class Scorer(NamedTuple):
    """A fitted logistic model over signals, with its thresholds for a verdict."""

    weights: Mapping[str, float]
    thresholds: Thresholds

    def chance_good(self, signals: Signals) -> float:
        """Return the chance that people would pass the draft, if as many drafts are good as bad."""
        values = signals | {"bias": 1}
        odds = sum(weight * values[name] for name, weight in self.weights.items())
        return 1 / (1 + math.exp(odds))


@cache
def load_scorer(method: Method) -> Scorer:
    """Return the fitted weights and thresholds for a method."""
    fitted = json.loads((files("redraft.critics") / "fitted.json").read_text(encoding="utf-8"))[method]
    return Scorer(fitted["weights"], Thresholds(**fitted["thresholds"]))


def claim_signals(compared: ComparedClaim, doubts: Sequence[Finding], reading: Entailment | None) -> Signals:
    """Return one claim's signals. `doubts` are the checks' doubts within it."""
    kinds = {flaw.kind for flaw in compared.flaws if flaw.strength == "doubt"}
    signals = compared.wording.measures | {
        "name": float("name" in kinds),
        "reversal": float("reversal" in kinds),
        "mismatch": float(
            bool(kinds - {"name", "reversal"}) or any(each.criterion != "grounding" for each in doubts)
        ),
    }
    if reading:
        unsupported = discounted = -log_odds(reading.supports)
        # The model misreads a claim that retells cells or fields, which the checks compare exactly, and one
        # that sums up opinions, since some of those always differ.
        if compared.is_readable and unsupported > _SUPPORTED:
            discounted -= max(signals["labelled"], 0.6 * signals["sums_up"]) * (unsupported - _SUPPORTED)
        unfounded = signals["far_words"] / (1 + math.exp(-discounted))
        signals |= {"unsupported": unsupported, "discounted": discounted, "unfounded": unfounded}
    return signals


def draft_signals(claims: Sequence[Signals]) -> Signals:
    """Return each signal's worst value, mean and share over the claims."""
    signals: Signals = defaultdict(float)
    for name in {name for claim in claims for name in claim}:
        values = [claim[name] for claim in claims if name in claim]
        # A share is damped, so that one doubt does not sink a draft of one sentence.
        share = sum(values) / (len(values) + 1)
        signals |= {f"worst_{name}": max(values), f"mean_{name}": fmean(values), f"share_{name}": share}
    return signals
