"""What users do while the faults strike, and the count of what it left on disk."""

import io
import json
import os
import sys
import traceback
from collections import Counter

from redraft.rubrics import load_rubric
from services import jobs
from services.desk.decide import DecisionsRequest, decide
from services.importing.imports import import_file
from services.maintenance.doctor import examine
from storage.table import Table
from storage.workspace import Workspace

DESK_RUNS, IMPORT_RUNS, TASKS = 40, 30, 25


def lines(rows):
    return io.BytesIO("\n".join(map(json.dumps, rows)).encode())


def fill(home):
    rows = [{"id": f"r{n}", "draft": f"Draft {n}.", "verdict": "fail"} for n in range(DESK_RUNS)]
    import_file(Workspace(home), lines(rows), "desk.jsonl")


def send(workspace, name, number):
    """As the desk sends it. Gives None if it was acknowledged, and else what the reviewer is told."""
    decision = {"id": f"{name}-{number}", "run": f"r{number % DESK_RUNS}", "round": 0, "action": "accept"}
    # A long note, so that files fill and new ones are begun.
    decision |= {"verdict": "fail", "note": "x" * 2000}
    sent = {"session": {"batch": "desk", "reviewer": name}, "decision": decision}
    answer = decide(workspace, DecisionsRequest(sent=[sent]))
    return answer.failure or answer.receipts[0].refused


def import_part(workspace, number):
    label = {"reviewer": "r1", "verdict": "pass"}
    rows = [{"id": f"{number}/{n}", "draft": "Word " * 300, "labels": [label]} for n in range(IMPORT_RUNS)]
    import_file(workspace, lines(rows), "imported.jsonl")


def run_batch(workspace, number):
    source = "The council will spend £20 million."
    rows = [
        {"id": str(n), "sources": [source], "draft": source.replace("20", str(30 + n))} for n in range(TASKS)
    ]
    settings = jobs.choose_settings(workspace, load_rubric("grounded"), "checks")
    jobs.submit_file(workspace, lines(rows), f"run-{number}.jsonl", settings)
    jobs.wait(workspace, f"run-{number}")


def forked(work):
    """Runs `work(say)` in a child. Gives its process id, and a file of the lines that it says."""
    reading, writing = os.pipe()
    sys.stdout.flush()
    if pid := os.fork():
        os.close(writing)
        return pid, os.fdopen(reading)
    try:
        work(lambda line: os.write(writing, f"{line}\n".encode()))
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def audit(home, acknowledged):
    """Counts records in the files, since the in-memory view would hide one that was written twice."""
    batch = Workspace(home).batch("desk")
    written = Counter(doc["id"] for _, doc in Table(batch.folder / "decisions").scan())
    return Counter(
        acknowledged=len(acknowledged),
        lost=len(set(acknowledged) - batch.ledger.ids),
        doubled=sum(count - 1 for count in written.values()),
        damaged=len(examine(Workspace(home)).problems),
    )
