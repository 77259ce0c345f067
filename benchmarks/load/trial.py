"""One pass: a server, a running batch and a team, and then an audit of what is on disk."""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.load.reviewer import Record, Reviewer
from benchmarks.speed.workspaces import BATCH
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric
from services.jobs import choose_settings
from services.labelling.plan import draw_sample, set_quota
from storage.table import Table
from storage.workspace import Workspace
from tests.browser.harness import ROOT, Server
from tests.stub_server import StubServer, play_roles

QUOTA = 2
SESSIONS = {
    "label": {"mode": "label"},
    "worst": {"mode": "label", "order": "worst"},
    "audit": {"mode": "audit"},
    "edit": {"mode": "edit"},
}
TEAM = ("label", "worst", "audit", "label", "edit")
_AT_A_TIME, _LATENCY = 4, 0.5


class Outcome(NamedTuple):
    confirmations: list[float]
    refills: list[float]
    stalls: int
    lost: int
    """Decided, and not on disk."""
    doubled: int
    beyond_quota: int
    faults: list[str]
    model_calls: int
    cpu_seconds: float
    megabytes: list[float]
    """The server's resident size, each second."""


def trial(
    home: Path, reviewers: int, seconds: float, every: float = 2, team: Sequence[str] = TEAM
) -> Outcome:
    workspace = Workspace(home)
    set_quota(workspace, BATCH, QUOTA, 10 + seconds / 60)
    # Half, so that labellers and auditors meet some of the same drafts and not all.
    draw_sample(workspace, BATCH, "final", len(workspace.batch(BATCH).runs) // 2, seed=0)
    folder, chance = workspace.batch(BATCH).folder, random.Random(0)
    del workspace
    with (
        Server(home) as server,
        _running_batch(home, seconds) as calls,
        ThreadPoolExecutor(reviewers) as pool,
    ):
        people = [
            Reviewer(server.port, {"batch": BATCH, "reviewer": f"reviewer-{number}"} | SESSIONS[kind])
            for number, kind in enumerate(islice(cycle(team), reviewers))
        ]
        list(pool.map(Reviewer.open, people))
        start, cpu, called = time.monotonic(), _cpu_seconds(server.process.pid), len(calls)
        working = [
            pool.submit(each.work, start + chance.uniform(0, every), every, start + seconds)
            for each in people
        ]
        megabytes = [_megabytes(server.process.pid)]
        while wait(working, 1).not_done:
            megabytes.append(_megabytes(server.process.pid))
        for each in working:
            each.result()
        cpu, called = _cpu_seconds(server.process.pid) - cpu, len(calls) - called
    # The server has been killed, so only what it had written counts.
    stored = [doc for _, doc in Table(folder / "decisions").scan()]
    records, times = [each.record for each in people], Counter(doc["id"] for doc in stored)
    faults = [fault for each in records for fault in each.faults]
    return Outcome(
        confirmations=[at - each.pressed[id_] for each in records for id_, at in each.confirmed.items()],
        refills=[took for each in records for took in each.refills],
        stalls=sum(each.stalls for each in records),
        lost=sum(id_ not in times for each in records for id_ in each.pressed),
        doubled=times.total() - len(times),
        beyond_quota=beyond_quota(records, stored),
        faults=faults + ["The server logged a traceback."] * ("Traceback" in server.log.read_text()),
        model_calls=called,
        cpu_seconds=cpu,
        megabytes=megabytes,
    )


def beyond_quota(records: Sequence[Record], stored: Sequence[dict]) -> int:
    """The items sent to more browsers than had room, counting labels that came with the import."""
    served = Counter((each.session["mode"], *ref) for each in records for ref in each.served)
    earlier = Counter(("label", doc["run"], doc["round"]) for doc in stored if "commit" in doc)
    return sum(count + earlier[key] > (1 if key[0] == "edit" else QUOTA) for key, count in served.items())


@contextmanager
def _running_batch(home: Path, seconds: float) -> Iterator[list[None]]:
    """It adds to the batch under review, so every queue and cache keeps changing."""
    calls: list[None] = []

    def slowly(seen):
        calls.append(None)
        time.sleep(_LATENCY)
        return play_roles(seen)

    tasks = home.with_name("tasks.jsonl")
    rows = (
        {"id": f"live-{n}", "task": f"Write brief {n}.", "sources": [f"Pool {n} reopens on 4 May."]}
        for n in range(int((seconds + 120) * _AT_A_TIME / _LATENCY / 3))
    )
    tasks.write_text("\n".join(map(json.dumps, rows)))
    command = [sys.executable, "-m", "redraft", "run", tasks, "--batch", BATCH, f"--concurrency={_AT_A_TIME}"]
    with StubServer(slowly) as stub, home.with_name("batch.log").open("w+") as log:
        # A job joins only a batch that was run, so the imported one is given a job's settings.
        workspace = Workspace(home)
        with patch.dict(os.environ, stub.environment), workspace.batch(BATCH).job.editing() as job:
            job["settings"] = choose_settings(workspace, load_rubric(DEFAULT_RUBRIC)).plain()
        del workspace
        environment = os.environ | stub.environment | {"REDRAFT_HOME": str(home)}
        process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=log, stderr=log)
        try:
            while not calls and process.poll() is None:
                time.sleep(0.05)
            if calls:
                yield calls
            if process.poll() is not None:
                raise RuntimeError(f"The batch ended before the pass did:\n{Path(log.name).read_text()}")
        finally:
            process.kill()
            process.wait()


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
