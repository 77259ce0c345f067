"""How often the corrected pass rate's 95% interval holds the truth: `python -m benchmarks.coverage`."""

import argparse
import sys
from itertools import product
from typing import NamedTuple

import numpy as np

from redraft.analysis.corrected import Stratum, stratified

TARGET = 0.92
DRAFTS = 1_000
UNKNOWN = 0.05
CRITICS = {"good": (0.9, 0.1), "useless": (0.8, 0.8)}
"""How often each passes a good draft, and a bad one."""
SETTINGS = list(product((40, 100), (0.15, 0.5, 0.95), CRITICS))


class Result(NamedTuple):
    batch: float
    """How often the interval held the pass rate of the batch itself."""
    process: float
    """How often it held the rate at which the batch's drafts were made."""
    width: float


def simulate(labels: int, pass_rate: float, critic: str, trials: int, seed: int = 0) -> Result:
    random, rows = np.random.default_rng(seed), []
    for trial in range(trials):
        good = random.random(DRAFTS) < pass_rate
        passed = random.random(DRAFTS) < np.where(good, *CRITICS[critic])
        verdict = np.where(random.random(DRAFTS) < UNKNOWN, 2, passed)
        # The drafts are in random order already, so the first few are a uniform sample.
        counts = (verdict, verdict[:labels], verdict[:labels][good[:labels]])
        strata = map(Stratum, *(np.bincount(each, minlength=3).tolist() for each in counts))
        _, low, high = stratified(list(strata), trial)
        rows.append((low <= good.mean() <= high, low <= pass_rate <= high, high - low))
    return Result(*np.mean(rows, axis=0).tolist())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=5_000)
    trials, worst = parser.parse_args().trials, 1.0
    print("| Labels | Pass rate | Critic | Holds the batch's rate | Holds the underlying rate | Mean width |")
    print("| --- " * 6 + "|")
    for labels, pass_rate, critic in SETTINGS:
        result = simulate(labels, pass_rate, critic, trials)
        worst = min(worst, result.batch, result.process)
        figures = " | ".join(f"{each:.1%}" for each in result)
        print(f"| {labels} | {pass_rate:.0%} | {critic} | {figures} |", flush=True)
    return 0 if worst >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
