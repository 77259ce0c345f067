"""What a shared source and a great many batches cost: `python -m benchmarks.scale`."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests

from tests.browser.desk import write_runs
from tests.browser.harness import ROOT, Server

SHARING_RUNS, SOURCE_LENGTH = 600, 200_000
MOST_DISK, MOST_MEMORY = 10, 200
"""Megabytes."""
RUNS, FEW, MANY, MOST_RATIO = 2_000, 20, 1_000, 2
REQUESTS = 200
_WORDS = "council harbour wall budget grant resident school ferry library winter road bridge market".split()  # noqa: SIM905


def command(home: Path, *arguments: object) -> tuple[float, float]:
    """Run a command, and return its seconds and its peak memory in megabytes."""
    started = time.monotonic()
    process = subprocess.Popen(
        [sys.executable, "-m", "redraft", *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | {"REDRAFT_HOME": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.monotonic() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def shared_source(folder: Path) -> bool:
    chance, lines = random.Random(0), []
    while sum(map(len, lines)) < SOURCE_LENGTH:
        lines.append(f"The {' '.join(chance.choices(_WORDS, k=6))} cost £{chance.randrange(2, 900)} million.")
    # With a curly quote, Python takes two bytes for each character.
    source, file = "“" + " ".join(lines)[: SOURCE_LENGTH - 1], folder / "shared.jsonl"
    with file.open("w") as out:
        for at in range(SHARING_RUNS):
            print(json.dumps({"id": f"r{at}", "sources": [source], "draft": lines[at]}), file=out)
    met = True
    for name, *flags in (("import",), ("run", "--critic", "checks")):
        seconds, memory = command(home := folder / name, name, file, *flags)
        disk = sum(each.stat().st_blocks * 512 for each in home.rglob("*")) / 1e6
        print(f"{name} on one source: {disk:.1f} MB of disk, {memory:.0f} MB of memory, {seconds:.1f} s")
        met &= disk <= MOST_DISK and memory <= MOST_MEMORY
    return met


def costs(folder: Path, batches: int) -> tuple[float, float, float]:
    """Return the import's seconds, and the mean milliseconds of a POST and of the desk's fetch."""
    rows = [
        {"id": f"r{at}", "batch": f"b{at % batches}", "draft": f"Draft {at}.", "verdict": "pass"}
        | {"labels": [{"reviewer": "auditor", "verdict": "pass", "blind": True, "random": True}] * (at < 20)}
        for at in range(RUNS)
    ]
    home = folder / f"{batches}-batches"
    seconds, _ = command(home, "import", write_runs(folder / "batches.jsonl", rows))
    with Server(home) as server:
        token = {"Authorization": f"Bearer {server.cli('token', 'create', 'benchmark').strip()}"}

        def mean(path: str, headers: dict[str, str], body) -> float:
            taken = []
            for at in range(-20, REQUESTS):  # The first few wait for the server to read the workspace.
                started = time.monotonic()
                requests.post(server.url + path, json=body(at), headers=headers).raise_for_status()
                taken.append(time.monotonic() - started)
            return 1000 * statistics.mean(taken[-REQUESTS:])

        # Two items, since that is all that each of a thousand batches holds.
        asked = {"session": {"batch": "b0", "reviewer": "r"}, "count": 1}
        fetch = mean("/desk/items", {"X-Redraft": "desk"}, lambda _: asked)
        post = mean("/api/runs?batch=b1", token, lambda at: {"id": f"new{at}", "draft": "New."})
    print(f"{batches:,} batches: import {seconds:.1f} s, POST {post:.1f} ms, the desk's fetch {fetch:.1f} ms")
    return seconds, post, fetch


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        met = shared_source(Path(folder))
        few, many = (costs(Path(folder), batches) for batches in (FEW, MANY))
    post, fetch = many[1] / few[1], many[2] / few[2]
    print(f"With {MANY:,} batches a POST costs {post:.2f} times as much, and a fetch {fetch:.2f} times")
    return int(not met or max(post, fetch) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
