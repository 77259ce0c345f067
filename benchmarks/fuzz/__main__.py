"""Run it with `python -m benchmarks.fuzz`. It exits with 1 if any case fails."""

import argparse
import sys
from collections import Counter

from benchmarks.fuzz.cases import FAMILIES, fuzz


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fuzz")
    parser.add_argument("--cases", type=int, default=1000, help="for each reader")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--only", nargs="+", default=(), metavar="READER")
    asked = parser.parse_args()
    cases = [case for family in FAMILIES for case in fuzz(family, asked.cases, asked.first, asked.only)]
    if not cases:
        parser.error("no reader has that name; leave out --only to see them all")
    failed = [case for case in cases if case.outcome == "failed"]
    for case in {case.trace.splitlines()[-1][:50]: case for case in failed}.values():
        print(f"--only {case.target} --first {case.seed} --cases 1\n{case.trace}", file=sys.stderr)
    counts = Counter((case.target, case.outcome) for case in cases)
    print("| Reader | Read | Refused | Failed |\n| --- | ---: | ---: | ---: |")
    for target in dict.fromkeys(case.target for case in cases):
        print(f"| {target} |", *(f"{counts[target, each]:,} |" for each in ("read", "refused", "failed")))
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
