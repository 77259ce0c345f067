"""`kill -9` at a random moment. Each successor takes up the first step that was not acknowledged."""

import os
import signal
import time
from collections import Counter
from itertools import count, cycle, islice

from benchmarks.faults import work
from storage.workspace import Workspace

KILLS_A_WORKSPACE = 30


def _decide(workspace, number):
    if failure := work.send(workspace, "d", number):
        raise RuntimeError(failure)


STEPS = {"decisions": _decide, "imports": work.import_part, "runs": work.run_batch}


def kills(folder, total, random):
    # Undisturbed, which also loads what the children will need.
    work.run_batch(Workspace(folder / "reference"), 0)
    expected = _outcomes(Workspace(folder / "reference").batch("run-0"))
    figures, seconds = Counter(), {}
    for first in range(0, total, KILLS_A_WORKSPACE):
        home, done = folder / f"kills-{first}", Counter()
        work.fill(home)
        for kind in islice(cycle(STEPS), min(KILLS_A_WORKSPACE, total - first)):
            done[kind] += _killed(home, kind, done[kind], seconds, random)
            figures.update({f"killed_in_{kind}": 1})
            if kind == "imports":
                figures.update(broken_imports=_broken_imports(home, done[kind]))
        work.run_batch(Workspace(home), done["runs"])
        batches = [Workspace(home).batch(f"run-{n}") for n in range(done["runs"] + 1)]
        figures.update(work.audit(home, [f"d-{n}" for n in range(done["decisions"])]))
        figures.update(
            imports=done["imports"],
            runs=work.TASKS * len(batches),
            wrong_batches=sum(_outcomes(batch) != expected for batch in batches),
        )
    return figures


def _killed(home, kind, first, seconds, random):
    """How many steps were acknowledged. `seconds` is how long each kind of step last took."""
    step, whole = STEPS[kind], random.choice((0, 1, 1, 5) if kind == "decisions" else (0, 0, 1))
    whole = whole if kind in seconds else 1

    def child(say):
        workspace = Workspace(home)
        workspace.batches()
        say("ready")
        for number in count(first):
            step(workspace, number)
            say(number)

    pid, said = work.forked(child)
    with said:
        said.readline()
        # Timed, so that the kill falls anywhere in a step however busy the machine is.
        for _ in range(whole):
            started = time.monotonic()
            said.readline()
            seconds[kind] = time.monotonic() - started
        time.sleep(random.uniform(0, 1.2 * seconds[kind]))
        os.kill(pid, signal.SIGKILL)
        if not os.WIFSIGNALED(os.waitpid(pid, 0)[1]):
            raise RuntimeError(f"A process failed by itself during {kind}.")
        return whole + len(said.readlines())


def _broken_imports(home, acknowledged):
    """Those that are partly visible, or acknowledged and absent. Every run came with one label."""
    batch = Workspace(home).batch("imported")
    runs = Counter(int(run.partition("/")[0]) for run in batch.runs) if batch else Counter()
    broken = sum(runs[number] != work.IMPORT_RUNS for number in {*runs, *range(acknowledged)})
    return broken + bool(batch and len(batch.ledger.ids) != len(batch.runs))


def _outcomes(batch):
    return {run.id: ([each.draft for each in run.rounds], run.stop) for run in map(batch.run, batch.runs)}
