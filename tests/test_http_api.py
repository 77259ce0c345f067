"""The public routes, on a real server."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from services.access import tokens
from storage.workspace import Workspace
from tests.exchange.test_training import cli
from tests.storage.builders import decide, decision, snapshot
from tests.warm import WarmServer
from web.api import MAX_BODY


class Client:
    def __init__(self, server):
        self.url, self.workspace = f"{server.url}/api", Workspace(server.home)
        self.closed = requests.post(f"{self.url}/runs", json={}, headers={"Authorization": "Bearer "})
        self.auth = {"Authorization": f"Bearer {tokens.create(self.workspace, 'tests')}"}

    def post(self, body, **query):
        data = body if isinstance(body, bytes) else json.dumps(body)
        return requests.post(f"{self.url}/runs", data=data, params=query, headers=self.auth)

    def get(self, batch, run, **query):
        return requests.get(f"{self.url}/decisions", {"batch": batch, "run": run} | query, headers=self.auth)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with WarmServer(tmp_path_factory.mktemp("api") / "home") as server:
        yield Client(server)
    assert "Traceback" not in server.log.read_text()


def run(run_id="a", *drafts, **fields):
    return {"id": run_id, "rounds": [{"draft": each} for each in drafts or ["A draft."]], **fields}


def test_only_a_live_token_opens_it(api):
    assert (api.closed.status_code, api.closed.headers["WWW-Authenticate"]) == (401, "Bearer")
    secret = tokens.create(api.workspace, "brief")

    def status(header):
        sent = requests.post(f"{api.url}/runs", json=run(batch="auth"), headers={"Authorization": header})
        read = requests.get(f"{api.url}/decisions?batch=auth&run=a", headers={"Authorization": header})
        return {sent.status_code, read.status_code}

    for header in (None, secret, f"Basic {secret}", f"Bearer {secret[:-1]}", "Bearer é"):
        assert status(header) == {401}
    assert api.workspace.batch("auth") is None
    assert status(f"bearer {secret}") == {200}
    tokens.revoke(api.workspace, "brief")
    assert status(f"Bearer {secret}") == {401}


def test_a_repeat_adds_nothing_and_a_new_round_is_added(api):
    body = [run(batch="repeat"), {"batch": "repeat", "draft": "No id."}]
    with ThreadPoolExecutor(4) as pool:
        replies = [each.json() for each in pool.map(api.post, [body] * 4)]
    assert sorted(each["added"]["runs"] for each in replies) == [0, 0, 0, 2]
    assert all(api.get("repeat", each["id"]).ok for each in replies[0]["runs"])
    longer = api.post(run("a", "A draft.", "Another."), batch="repeat")
    assert longer.json()["added"] == {"runs": 0, "rounds": 1, "labels": 0}
    assert "another draft" in api.post(run("a", "Changed."), batch="repeat").json()["error"]


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        ({"rounds": [{"draft": "A."}]}, "batch"),
        (run("b", batch="x" * 201), "batch"),
        ({"batch": "bad", "task": "Write."}, "rounds"),
        ({"batch": "bad", "rounds": [{"verdict": "pass"}]}, "rounds[0].draft"),
        ({"batch": "bad", "rounds": [{"draft": "A.", "score": float("nan")}]}, "rounds[0].score"),
        ({"batch": "bad", "rounds": [{"draft": "A.", "verdict": "perhaps so"}]}, "rounds[0].verdict"),
        (run("b", "\ud83d", batch="bad"), "rounds[0].draft"),
        (run("b", "x" * 200_001, batch="bad"), "rounds[0].draft"),
        ("a string", None),
    ],
)
def test_a_bad_run_is_named_by_row_and_field_and_nothing_is_stored(api, bad, field):
    before = snapshot(api.workspace.folder)
    reply = api.post([run(batch="bad"), bad])
    assert reply.status_code == 400
    assert [(each["row"], each["field"]) for each in reply.json()["problems"]] == [(2, field)]
    assert snapshot(api.workspace.folder) == before


def test_every_other_refusal_is_json(api):
    replies = [
        *((400, api.post(body, batch="b")) for body in (b"", b"{oops", b"\xff", b"[" * 100_000, [])),
        *((400, api.get("b", "a", **query)) for query in ({"wait": 61}, {"wait": "nan"}, {"until": "x"})),
        (400, api.post(run(), bach="b")),
        (413, api.post(b" " * (MAX_BODY + 1))),
        (404, api.get("none", "a", wait=30)),
        (404, requests.get(f"{api.url}/nothing")),
        (405, requests.get(f"{api.url}/runs")),
    ]
    for status, reply in replies:
        assert (reply.status_code, list(reply.json())) == (status, ["error", "problems"])


@pytest.mark.parametrize("run_id", ["007", "a/b", "..", " a+b&c=d#e?%2F ", "\n", "😀" * 500], ids=range(6))
def test_any_id_can_be_asked_for(api, run_id):
    assert api.post(run(run_id), batch="a/b é").ok
    assert api.get("a/b é", run_id).json()["run"] == run_id


def test_a_wait_ends_with_the_decision_or_with_its_time(api):
    api.post(run(), batch="wait")
    batch, began = api.workspace.batch("wait"), time.monotonic()
    undecided = api.get("wait", "a", wait=0.3).json()
    assert time.monotonic() - began >= 0.3
    assert (undecided["verdict"], undecided["copy"]["state"], undecided["decisions"]) == (
        None,
        "undecided",
        [],
    )
    with ThreadPoolExecutor() as pool:
        verdict, copy = (
            pool.submit(api.get, "wait", "a", wait=60, until=each) for each in ("verdict", "copy")
        )
        decide(batch, decision("undone", verdict="pass", model_labelled=True), decision("v"))
        assert verdict.result(timeout=40).json()["verdict"] == "fail"
        assert not copy.done()
        decide(batch, decision("c", question="copy", action="approve", verdict=None, text="Edited."))
        reply = copy.result(timeout=40).json()
    assert reply["copy"] == {
        "state": "approved",
        "text": "Edited.",
        "reviewer": "r1",
        "note": None,
        "automatic": False,
    }
    assert [each["id"] for each in reply["decisions"]] == ["v", "c"]
    api.post(run("a", "A draft.", "Another."), batch="wait")
    assert api.get("wait", "a").json()["copy"]["state"] == "undecided"


def test_a_token_is_shown_once_and_stored_hashed(home):
    assert "closed" in cli("token", "list").stderr
    secret = cli("token", "create", "nightly").stdout.strip()
    assert tokens.find_token(Workspace(home), secret).name == "nightly"
    assert not any(secret.encode() in data for data in snapshot(home).values())
    assert cli("token", "list").stdout.split("\t")[0] == "nightly"
    assert "already" in cli("token", "create", "nightly", status=2).stderr
    assert 'Choose one of "nightly"' in cli("token", "revoke", "daily", status=2).stderr
    cli("token", "revoke", "nightly")
    assert tokens.find_token(Workspace(home), secret) is None
