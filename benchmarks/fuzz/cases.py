"""Starts the child processes, and gathers what became of each case."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tests.browser.harness import ROOT

FAMILIES = ("files", "replies", "messages")


class Case(NamedTuple):
    target: str
    seed: int
    outcome: Literal["read", "refused", "failed"]
    trace: str


def fuzz(family: str, count: int, first: int = 0, only: Sequence[str] = ()) -> list[Case]:
    command = [sys.executable, "-m", "benchmarks.fuzz.child", family, str(first), str(count), *only]
    # No model or workspace of the person who runs it is within reach.
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "REDRAFT_"))}
    with tempfile.TemporaryDirectory() as folder:
        own = {f"REDRAFT_{name}": f"{folder}/{name}" for name in ("HOME", "CHECKS", "CACHE")}
        environment = kept | own | {"TMPDIR": folder, "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(
            command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=300 + 10 * count
        )
    cases = [Case(*json.loads(line)) for line in done.stdout.splitlines()]
    # A traceback here is a background thread's.
    if done.returncode or "Traceback" in done.stderr:
        cases.append(Case(family, first, "failed", f"Exit {done.returncode}: {done.stderr[-1500:]}"))
    return cases
