"""Run it with `python -m benchmarks.load`. It exits with 1 if a target is missed."""

import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.load.trial import SESSIONS, TEAM, Outcome, trial
from benchmarks.speed.table import Cell, markdown, percentile
from benchmarks.speed.workspaces import Workspaces

_CONFIRMED_MS, _GROWTH_MB = 1000, 20
_RAMP_SECONDS, _STEP_SECONDS = 170, 16


def cells(outcome: Outcome, seconds: float) -> list[Cell]:
    took, sizes = [each * 1000 for each in outcome.confirmations], outcome.megabytes
    fifth = max(1, len(sizes) // 5)
    # The first fifth goes on filling caches, and a short pass is all first fifth.
    growth = median(sizes[-fifth:]) - median(sizes[fifth : 2 * fifth] or sizes)
    return [
        Cell("Decisions confirmed", len(took), ""),
        Cell("Decisions lost", outcome.lost, "", 0),
        Cell("Decisions stored twice", outcome.doubled, "", 0),
        Cell("Items served beyond their quota", outcome.beyond_quota, "", 0),
        Cell("Refusals and failed requests", len(outcome.faults), "", 0),
        Cell("Keys in 1,000 that waited for the next item", outcome.stalls * 1000 / len(took), "", 10),
        Cell("Key to confirmed on disk, p50", percentile(took, 50), "ms"),
        Cell("Key to confirmed on disk, p95", percentile(took, 95), "ms", _CONFIRMED_MS),
        Cell("Key to confirmed on disk, slowest", max(took), "ms"),
        Cell("Fetching ahead, p95", percentile(outcome.refills, 95) * 1000, "ms"),
        Cell("Server CPU for each decision, with its fetching", outcome.cpu_seconds * 1000 / len(took), "ms"),
        Cell("Server memory at the end", sizes[-1], "MB"),
        Cell("Server memory, growth", growth, "MB", _GROWTH_MB if seconds >= 120 else None),
        Cell("Model calls of the running batch", outcome.model_calls, ""),
    ]


def ramp(measure: Callable[[int, float], list[Cell]], reviewers: int) -> dict[int, list[Cell]]:
    """Doubles the team until a target is missed, then halves the gap while there is time."""
    passes: dict[int, list[Cell]] = {}
    held, broke, deadline, longest = 0, 0, time.monotonic() + _RAMP_SECONDS, 0.0
    while reviewers and reviewers not in passes and (started := time.monotonic()) + longest < deadline:
        passes[reviewers] = measure(reviewers, _STEP_SECONDS)
        held, broke = (held, reviewers) if _missed(passes[reviewers]) else (reviewers, broke)
        reviewers = (held + broke) // 2 if broke else held * 2
        longest = max(longest, time.monotonic() - started)
    return dict(sorted(passes.items()))


def _missed(column: list[Cell]) -> bool:
    return any(cell.missed for cell in column)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load")
    parser.add_argument("--reviewers", type=int, help="25, or 50 as the first step of a ramp")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--team", nargs="+", choices=SESSIONS, default=TEAM, help="given out in turn")
    parser.add_argument("--ramp", action="store_true", help="find how many reviewers one server holds")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the generated workspace")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspaces = Workspaces(asked.keep or Path(scratch))

        def measure(reviewers: int, seconds: float) -> list[Cell]:
            print(f"{reviewers} reviewers for {seconds:g} s", file=sys.stderr)
            outcome = trial(workspaces.copy(asked.runs), reviewers, seconds, team=asked.team)
            for fault, times in Counter(outcome.faults).most_common(3):
                print(f"  {times} × {fault}", file=sys.stderr)
            return cells(outcome, seconds)

        if asked.ramp:
            workspaces.copy(asked.runs)  # Generated before the ramp's clock starts.
            passes = ramp(measure, asked.reviewers or 50)
        else:
            passes = {asked.reviewers or 25: measure(asked.reviewers or 25, asked.seconds)}
    print(markdown({f"{count} reviewers": column for count, column in passes.items()}))
    held = max((count for count, column in passes.items() if not _missed(column)), default=0)
    if asked.ramp:
        print(f"\nThe largest team that met every target had {held} reviewers.")
    return int(not held)


if __name__ == "__main__":
    sys.exit(main())
