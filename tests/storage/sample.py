"""Makes a small workspace that uses every table, through the real services and a scripted model.

`python -m tests.storage.sample` writes it to format_1/, beside what it exports. Once a release has stored
data in a format, that format's sample is never made again: later versions must read it as it is.
"""

import io
import json
import os
import shutil
import tempfile
from pathlib import Path

from redraft.exchange.importing.mapping import Mapping
from redraft.models.prompting import load_prompt
from redraft.records.rubric import Example
from redraft.records.settings import ModelSettings
from redraft.rubrics import load_rubric
from services import experiments, jobs, model_settings
from services.access import team, tokens
from services.desk.decide import DecisionsRequest, decide
from services.desk.items import ItemsRequest, get_items
from services.exporting import exports
from services.importing import mappings
from services.importing.imports import import_file
from services.labelling.plan import draw_sample, plan_of, set_quota
from services.maintenance.batch_deletion import delete
from services.rubrics import trials, versions
from services.rubrics.trials import Trial
from storage.workspace import Workspace
from tests.strategies.playing import COST, STEPS, play, rubric_with
from tests.stub_server import StubServer, finding

FORMAT_1 = Path(__file__).parent / "format_1"
TASK = {"id": "wall", "task": "Report it.", "sources": [f"{COST} {STEPS}"]}
FIRST, SECOND = "The café cost £30 million. Locals cheered.", "The café cost £20 million. Locals cheered."


def lines(*rows):
    return io.BytesIO("\n".join(map(json.dumps, rows)).encode())


def script(seen):
    system = seen.messages[0].content
    if any(load_prompt(name) in system for name in ("improve", "sent_back")):
        return seen.section("draft").rpartition(" It is ")[0]
    return play(seen)


def make(workspace):
    """A model must be configured."""
    for kind in ("best_of_n", "self_consistency", "plan"):
        chosen = jobs.choose_settings(workspace, rubric_with(kind, samples=1 if kind == "plan" else 2))
        jobs.submit_file(workspace, lines(TASK), f"{kind}.jsonl", chosen)
        assert jobs.wait(workspace, kind, 60)
    _review(workspace)
    _rubrics(workspace)
    planned = experiments.plan(
        workspace, lines(TASK), "trial.jsonl", load_rubric("grounded"), arms=["improve"]
    )
    experiments.start(workspace, planned)
    assert experiments.wait(workspace, planned.experiment.name, 60)
    assert jobs.pending_batches(workspace) == []
    import_file(workspace, lines({"draft": "Withdrawn."}), "withdrawn.jsonl")
    delete(workspace, "withdrawn", "admin")
    model_settings.save(workspace, ModelSettings(concurrency=2))
    mappings.save(workspace, "sheet", Mapping())
    # Revoked, so that not even a hash of a secret is kept.
    tokens.create(workspace, "nightly")
    tokens.revoke(workspace, "nightly")
    team.invite(workspace, "visitor", "viewer", "http://127.0.0.1")
    team.revoke(workspace, "visitor")


def _send(workspace, reviewer, *decisions, **session):
    session |= {"batch": "news", "reviewer": reviewer}
    named = ({"id": f"{reviewer}-{n}", "run": "n0", "round": 0} | each for n, each in enumerate(decisions))
    answer = decide(
        workspace, DecisionsRequest(sent=[{"session": session, "decision": each} for each in named])
    )
    assert [each.refused for each in answer.receipts] == [None] * len(decisions), answer


def _review(workspace):
    def row(n):
        label = {"reviewer": "imported", "verdict": "fail" if n % 2 else "pass", "blind": True}
        first = {"draft": f"{FIRST} Item {n}.", "verdict": "fail", "score": 0.4, "labels": [label]}
        rounds = [first | {"findings": [finding("£30 million")]}, {"draft": SECOND, "verdict": "pass"}]
        return {
            "id": f"n{n}",
            "task": "Report it.",
            "sources": ["The café cost £20 million."],
            "rounds": rounds,
        }

    import_file(workspace, lines(*map(row, range(6))), "news.jsonl")
    set_quota(workspace, "news", 3, 10)
    draw_sample(workspace, "news", "final", 3, seed=1)
    for mode, answer in (("audit", {"action": "label", "verdict": "pass"}), ("compare", {"action": "left"})):
        at = get_items(workspace, ItemsRequest(session={"batch": "news", "reviewer": mode, "mode": mode})).at
        _send(workspace, mode, answer | {"run": at.run}, mode=mode)
    _send(
        workspace,
        "labeller",
        {"action": "accept", "verdict": "fail"},
        {"action": "override", "verdict": "pass", "note": "Near enough.", "score": 0.8},
        {"action": "undo", "supersedes": "labeller-1"},
        {"question": "finding", "action": "real", "finding": 0},
        {"question": "missed", "action": "missed", "note": "No date."},
        {"question": "complete", "action": "all_marked"},
        {"run": "n1", "action": "cant_judge"},
    )
    _send(workspace, "lead", {"question": "adjudication", "action": "label", "verdict": "fail"})
    copy = {"question": "copy", "round": 1}
    _send(
        workspace,
        "editor",
        copy | {"action": "approve", "text": "The café cost £20 million."},
        copy | {"run": "n1", "action": "discard"},
        copy | {"run": "n2", "action": "send_back", "text": f"{SECOND} It is amazing.", "note": "Calmer."},
        mode="edit",
    )
    assert jobs.wait(workspace, "news", 60)


def _rubrics(workspace):
    example = Example(draft="The bridge is superb.", verdict="fail", why="Nothing backs it.")
    house = versions.create(workspace, "house", load_rubric("grounded"), "lead")
    versions.release(workspace, "house", house.id, "lead")
    taught = versions.save(workspace, house.rubric.changed(examples=[example]), "lead")
    trials.replay(workspace, Trial("house", "news", "model"), taught.id, "lead")
    versions.release(workspace, "house", taught.id, "lead", "To try the example.")
    versions.roll_back(workspace, "house", None, "lead")


def exported(workspace):
    """By file name, all that the workspace says."""
    rest = {
        "rubrics": [each.plain() for each in workspace.rubrics.entries()],
        "experiments": [
            experiments.experiment_named(workspace, n).plain() for n in experiments.list_names(workspace)
        ],
        "labelling": plan_of(workspace.batch("news")).plain(),
        "settings": model_settings.load_saved(workspace).plain(),
        "mappings": list(mappings.load_saved(workspace)),
    }
    return {
        "runs.jsonl": "".join(exports.export_runs(workspace, None)),
        "decisions.jsonl": "".join(exports.decision_lines(exports.decision_rows(workspace, None), "jsonl")),
        "rest.jsonl": json.dumps(rest) + "\n",
    }


def main():
    with StubServer(script) as stub, tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch) / "workspace"
        os.environ |= stub.environment | {"REDRAFT_HOME": str(home)}
        make(workspace := Workspace(home))
        with workspace.batch("news").labelling.editing() as state:
            state["secret"] = "0" * 32  # It only masks ids in a blind session.
        shutil.rmtree(FORMAT_1, ignore_errors=True)
        shutil.copytree(home, FORMAT_1 / "workspace", ignore=shutil.ignore_patterns("*.lock"))
        for name, text in exported(Workspace(home)).items():
            (FORMAT_1 / name).write_bytes(text.encode())


if __name__ == "__main__":
    main()
