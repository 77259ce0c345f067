"""How close a batch comes to the time that its model calls alone would take.

Run it with `python -m benchmarks.batch`. The stub has this process to itself; `redraft run` has another.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.browser.harness import ROOT
from tests.stub_server import StubServer, play_roles

TASKS, AT_A_TIME, LATENCY, TARGET = 200, 16, 0.2, 0.15


def main() -> int:
    arrivals: list[float] = []

    def slowly(seen):
        arrivals.append(time.monotonic())
        time.sleep(LATENCY)
        return play_roles(seen)

    with tempfile.TemporaryDirectory() as folder, StubServer(slowly) as stub:
        tasks = Path(folder, "tasks.jsonl")
        rows = [
            {"task": f"Write brief {n}.", "sources": [f"Pool {n} reopens on 4 May."]} for n in range(TASKS)
        ]
        tasks.write_text("\n".join(map(json.dumps, rows)))
        environment = os.environ | stub.environment | {"REDRAFT_HOME": str(Path(folder, "home"))}
        command = [sys.executable, "-m", "redraft", "run", str(tasks), "--concurrency", str(AT_A_TIME)]
        launched = time.monotonic()
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
        ended = time.monotonic()

    # A run's calls follow one another, so the last wave takes as long as a full one.
    ideal = math.ceil(TASKS / AT_A_TIME) * len(arrivals) / TASKS * LATENCY
    working, whole = ended - min(arrivals), ended - launched
    print(f"{TASKS} tasks, {len(arrivals)} calls, {AT_A_TIME} at a time: ideal {ideal:.2f} s")
    print(f"first call to exit: {working:.2f} s ({working / ideal - 1:+.1%}; the target is {TARGET:+.0%})")
    print(f"with start-up:      {whole:.2f} s ({whole / ideal - 1:+.1%})")
    used = os.times()
    print(f"CPU time of the command: {used.children_user + used.children_system:.2f} s")
    return int(working > ideal * (1 + TARGET))


if __name__ == "__main__":
    sys.exit(main())
