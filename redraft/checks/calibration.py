"""From signals to chances, by the numbers that `python -m benchmarks.grounding.fit` wrote."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from redraft.checks.signals import is_from_records, signals
from redraft.checks.support import Weighed, is_readable
from redraft.records import Task
from redraft.records.rubric import Thresholds


def chance_good(task: Task, draft: str, sure: int) -> float:
    """That people would pass the draft, if as many drafts are good as bad. `sure` counts its sure faults."""
    weights = _fitted()["draft"]
    odds = _log_odds(weights, signals(task, draft) | {"sure": 0})
    # Words that the checks cannot read are no evidence of a fault.
    odds = odds if is_readable(task, draft) else min(odds, 0)
    # The allowance for a record's wording is no excuse for a sure fault.
    odds = max(odds, weights["bias"]) if sure else odds
    return chance_from(-odds - weights["sure"] * math.log1p(sure))


def chance_faulted(task: Task, statement: Weighed) -> float:
    """That people would mark something in the statement."""
    return chance_from(
        _log_odds(_fitted()["statement"], statement.measures | {"record": is_from_records(task)})
    )


def fitted_thresholds() -> Thresholds:
    return Thresholds(**_fitted()["thresholds"])


def _log_odds(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    return weights["bias"] + sum(weights[name] * value for name, value in values.items())


def chance_from(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@cache
def _fitted() -> Any:
    return json.loads((files("redraft.checks") / "fitted.json").read_text(encoding="utf-8"))
