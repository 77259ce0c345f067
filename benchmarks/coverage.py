"""How often the corrected pass rate's 95% interval holds the truth: `python -m benchmarks.coverage`."""

import argparse
import sys
from itertools import product
from typing import NamedTuple

import numpy as np

from redraft.analysis.critic.corrected_rate import Stratum, estimate_stratified
from redraft.analysis.critic.labels import MAX_MISSING_EFFECT

TARGET = 0.92
DRAFTS = 1_000
UNKNOWN = 0.05
CRITICS = {"good": (0.9, 0.1), "useless": (0.8, 0.8)}
"""How often each passes a good draft, and a bad one."""
REVISED = (0.25, 0.7)
"""How often a good final draft is a revision, and a bad one."""
SEEN = {"none": 0, "a tenth": 0.1, "all": 1}
"""How many of the revised runs the reviewer has already met, and so cannot label blind."""
SETTINGS = list(product((40, 100), (0.15, 0.5, 0.95), CRITICS, SEEN))


class Result(NamedTuple):
    batch: float
    """How often the interval held the pass rate of the batch itself."""
    process: float
    """How often it held the rate at which the batch's drafts were made."""
    width: float
    withheld: float
    """How often only the range would be stated."""


def simulate(drawn: int, pass_rate: float, critic: str, seen: str, trials: int, seed: int = 0) -> Result:
    random, rows = np.random.default_rng(seed), []
    for trial in range(trials):
        good = random.random(DRAFTS) < pass_rate
        passed = random.random(DRAFTS) < np.where(good, *CRITICS[critic])
        verdict = np.where(random.random(DRAFTS) < UNKNOWN, 2, passed)
        blind = random.random(DRAFTS) >= np.where(good, *REVISED) * SEEN[seen]
        # The drafts are in random order already. As in the app, what follows the last label is the tail.
        reached = np.arange(DRAFTS) <= np.flatnonzero(blind[:drawn]).max(initial=-1)
        kinds = (slice(None), reached & blind, reached & blind & good, reached & ~blind)
        strata = map(Stratum, *(np.bincount(verdict[each], minlength=3).tolist() for each in kinds))
        worst, best, low, high = estimate_stratified(list(strata), trial)
        rows.append(
            (
                low <= good.mean() <= high,
                low <= pass_rate <= high,
                high - low,
                best - worst > MAX_MISSING_EFFECT,
            )
        )
    return Result(*np.mean(rows, axis=0).tolist())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=5_000)
    trials, worst = parser.parse_args().trials, 1.0
    print(
        "| Drawn | Pass rate | Critic | Revised runs seen | Holds the batch's rate ",
        end="",
    )
    print("| Holds the underlying rate | Mean width | Only a range |\n" + "| --- " * 8 + "|")
    for drawn, pass_rate, critic, seen in SETTINGS:
        result = simulate(drawn, pass_rate, critic, seen, trials)
        worst = min(worst, result.batch, result.process)
        figures = " | ".join(f"{each:.1%}" for each in result)
        print(f"| {drawn} | {pass_rate:.0%} | {critic} | {seen} | {figures} |", flush=True)
    return 0 if worst >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
