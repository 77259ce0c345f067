import io
import json

import pytest

from services.desk.decide import DecisionsRequest, decide
from services.desk.items import ItemsRequest, get_items
from services.importing.imports import import_file
from services.workspace import current
from storage.table import Table

SESSION = {"batch": "b", "reviewer": "r1"}
RUNS = [
    {"id": "a", "rounds": [{"draft": "One.", "verdict": "fail"}, {"draft": "Two."}]},
    {"id": "b", "rounds": [{"draft": "Three.", "verdict": "unknown"}]},
    {"id": "c", "rounds": [{"draft": "Four."}, {"draft": "Five."}]},
]


@pytest.fixture
def workspace():
    import_file(current(), io.BytesIO("\n".join(map(json.dumps, RUNS)).encode()), "b.jsonl")
    return current()


def send(workspace, *decisions, **session):
    base = {"run": "a", "round": 0, "action": "accept", "verdict": "fail"}
    sent = [{"session": SESSION | session, "decision": base | each} for each in decisions]
    return decide(workspace, DecisionsRequest(sent=sent))


def fetch(workspace, **fields):
    return get_items(workspace, ItemsRequest(session=SESSION, **fields))


def test_the_queue_has_the_assessed_drafts_and_runs_with_no_assessment(workspace):
    answer = fetch(workspace)
    assert [answer.at, *answer.ahead] == [("a", 0), ("b", 0), ("c", 0), ("c", 1)]
    (outside,) = fetch(workspace, run="a", round=1, count=0).items
    assert (outside.position, outside.previous, outside.next) == (None, ("a", 0), ("b", 0))


def test_a_reviewer_resumes_after_their_last_decision_and_meets_the_skipped_ones_last(workspace):
    send(workspace, {"id": "1", "run": "b", "action": "cant_judge", "verdict": None})
    send(workspace, {"id": "2"}, reviewer="someone else")
    answer = fetch(workspace)
    assert [answer.at, *answer.ahead] == [("c", 0), ("c", 1), ("a", 0)]
    assert (answer.done, answer.total) == (1, 4)


def test_a_decision_sent_twice_is_stored_once_and_a_later_one_supersedes_it(workspace):
    send(workspace, {"id": "1"}, {"id": "1"}, {"id": "2", "action": "reject", "verdict": "pass"}, {"id": "1"})
    history = workspace.batch("b").history("a", 0)
    assert [(each.id, each.supersedes) for each in history] == [("1", None), ("2", "1")]


def test_the_browser_cannot_call_a_label_blind_or_give_it_another_name(workspace):
    send(workspace, {"id": "1", "blind": True, "random": True, "reviewer": "r2"})
    (stored,) = workspace.batch("b").history("a", 0)
    assert (stored.reviewer, stored.blind, stored.random) == ("r1", False, False)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"verdict": "pass"}, "does not fit"),
        ({"run": "b"}, "no verdict to accept"),
        ({"action": "override"}, "needs a reason"),
        ({"run": "gone"}, "has no run"),
        ({"round": 7}, "has no round 7"),
        ({"assessment": "another"}, "Decide it again"),
        ({"action": "undo", "verdict": None, "supersedes": "theirs"}, "not yours"),
    ],
)
def test_a_refused_decision_is_not_stored_and_does_not_hold_up_the_next(workspace, fields, reason):
    send(workspace, {"id": "theirs"}, reviewer="r2")
    refused, stored = send(workspace, {"id": "bad"} | fields, {"id": "good"}).receipts
    assert reason in refused.refused
    assert stored.refused is None
    assert workspace.batch("b").ledger.ids == {"theirs", "good"}


def test_a_failed_save_gives_no_receipt_so_that_it_is_sent_again(workspace, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Table, "append", full)
    answer = send(workspace, {"id": "1"})
    assert answer.receipts == ()
    assert "No space left" in answer.failure
