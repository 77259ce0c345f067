"""Runs one family's cases under the caps, and prints a line of JSON for each."""

import json
import logging
import resource
import sys
import traceback
from importlib import import_module
from random import Random

from benchmarks.linear.timing import OutOfTime, cpu_limit
from redraft.errors import RedraftError

MEGABYTES, CPU_SECONDS = 1024, 10


def outcome(target, seed: str) -> tuple[str, str]:
    try:
        with cpu_limit(CPU_SECONDS):
            try:
                target(Random(seed))
            except RedraftError as error:
                assert str(error).encode().strip(), "the error says nothing"
                return "refused", ""
    except (Exception, OutOfTime):
        return "failed", traceback.format_exc(-4)[-1500:]
    return "read", ""


def main(family: str, first: str, count: str, *only: str) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20, MEGABYTES << 20))
    logging.disable(logging.WARNING)
    for name, target in import_module(f"benchmarks.fuzz.{family}").TARGETS.items():
        for seed in range(int(first), int(first) + int(count)) if name in only or not only else ():
            print(json.dumps([name, seed, *outcome(target, f"{name}:{seed}")]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
