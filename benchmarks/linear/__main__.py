"""Run it with `python -m benchmarks.linear`. It exits with 1 if anything grows faster than its input."""

import argparse
import gc
import math
import sys
from typing import NamedTuple

from benchmarks.linear.texts import TEXTS
from benchmarks.linear.timing import seconds
from redraft.records.base import MAX_DRAFT, MAX_SOURCES

_STEP, _MOST_GROWTH, _NOISE, _LIMIT = 8, 1.4, 0.1, 600


class Growth(NamedTuple):
    step: str
    case: str
    seconds: float
    power: float
    """Time grows as the size to this power: 1 is linear, and 2 quadratic."""


def growths(shape: str, size: int, hostile_draft: bool, limit: float) -> list[Growth]:
    small, large = (seconds(shape, each, hostile_draft, limit) for each in (size // _STEP, size))
    case = f"{shape}, as {'draft and source' if hostile_draft else 'source'}"
    # A time too short to measure counts as the least that can be.
    ratios = {step: large[step] / min(max(small[step], _NOISE / _STEP), limit) for step in large}
    return [Growth(step, case, large[step], math.log(max(ratios[step], 1), _STEP)) for step in large]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.linear")
    parser.add_argument("--share", type=float, default=1, help="of the limits on a draft and its sources")
    parser.add_argument("--only", nargs="+", choices=TEXTS, default=list(TEXTS), metavar="TEXT")
    parser.add_argument("--drafts", action="store_true", help="leave out the long sources")
    asked = parser.parse_args()
    seconds("figures", 1000, True, _LIMIT)  # Loads the word lists.
    gc.freeze()
    found: list[Growth] = []
    for shape in asked.only:
        for most in (MAX_DRAFT,) if asked.drafts else (MAX_DRAFT, MAX_SOURCES):
            case = shape, int(most * asked.share), most == MAX_DRAFT, _LIMIT * asked.share
            own = growths(*case)
            if any(_MOST_GROWTH < each.power < math.inf for each in own):  # Once more, since it may be noise.
                own = [
                    min(pair, key=lambda each: each.power) for pair in zip(own, growths(*case), strict=True)
                ]
            found += own
            for each in (each for each in own if each.power > _MOST_GROWTH):
                print(
                    f"{each.step}: {each.case}: {each.seconds:.2f} s, power {each.power:.2f}", file=sys.stderr
                )
    print("| Step | Highest power | Longest time | On |\n| --- | ---: | ---: | --- |")
    for step in dict.fromkeys(each.step for each in found):
        own = [each for each in found if each.step == step]
        slowest, power = max(own, key=lambda each: each.seconds), max(each.power for each in own)
        print(f"| {step.capitalize()} | {power:.1f} | {slowest.seconds:.1f} s | {slowest.case} |")
    return int(any(each.power > _MOST_GROWTH for each in found))


if __name__ == "__main__":
    sys.exit(main())
