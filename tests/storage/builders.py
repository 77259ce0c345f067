from redraft.exchange.run_format import RunEntry
from redraft.records import Decision, Round, Run
from services.importing.imports import store
from storage.workspace import Workspace


def run(run_id="a", draft="A draft."):
    return Run(id=run_id, rounds=(Round(number=0, draft=draft),))


def decision(decision_id, **fields):
    usual = {"run": "a", "round": 0, "reviewer": "r1", "action": "label", "verdict": "fail"}
    return Decision(id=decision_id, **usual | fields)


def opened(home):
    """The batch as a new process would see it."""
    return Workspace(home).ensure_batch("news")


def filled(home, *runs):
    batch = opened(home)
    store(batch, [RunEntry(each) for each in runs or [run()]], lambda stored, _: stored)
    return batch


def decide(batch, *decisions):
    with batch.deciding() as save:
        for each in decisions:
            save(each)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
