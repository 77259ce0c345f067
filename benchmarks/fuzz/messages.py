"""Desk messages and API requests, handed to the routes in this process."""

import asyncio
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from starlette.routing import Router

from benchmarks.fuzz import mutate
from benchmarks.fuzz.files import RUN
from redraft.errors import RedraftError
from services import jobs
from services.access import tokens
from services.exporting.exports import decision_lines, decision_rows, export_runs
from services.importing.imports import import_rows
from services.labelling.plan import set_quota
from services.workspace import current
from storage.workspace import Workspace
from tests.browser.harness import ROOT
from web import api, desk_routes

_ROUTER = Router([*desk_routes.routes(ROOT / "components/desk"), *api.routes()])
_DRAFT, _ID = RUN["rounds"][0]["draft"], RUN["id"]
_ANSWERS = (
    {"action": "accept", "verdict": "fail", "note": "Right.", "seconds": 2, "time": "2026-05-04T10:00:00Z"},
    {"action": "override", "verdict": "pass", "note": "Fine.", "score": 0.5, "scores": {"tone": 1}},
    {"action": "wrong_severity", "question": "finding", "finding": 0, "severity": 2},
    {"action": "missed", "question": "missed", "quote": _DRAFT[:3], "start": 0, "end": 3},
    {"action": "approve", "question": "copy", "round": 1, "original": 0, "text": _DRAFT, "waiver": "Read."},
    {"action": "send_back", "question": "copy", "round": 1, "original": 0, "text": _DRAFT, "note": "Cut."},
    {"action": "undo", "supersedes": "d"},
)


def _request(method: str, path: str, body: bytes = b"", query: str = "", token: str = "") -> dict:
    """A refusal is raised, as the other readers raise theirs."""
    headers = [(b"x-redraft", b"desk"), (b"authorization", f"Bearer {token}".encode())]
    scope = {
        "type": "http",
        "method": method,
        "path": path,
        "query_string": query.encode(),
        "headers": headers,
    }
    sent: list[dict] = []

    async def receive() -> dict:
        return {"type": "http.request", "body": body}

    async def send(message: dict) -> None:
        sent.append(message)

    asyncio.run(_ROUTER(scope, receive, send))
    status, answer = sent[0]["status"], json.loads(sent[1]["body"])
    assert status < 500, answer
    if status != 200:
        raise RedraftError(answer["error"])
    return answer


def _in_a_workspace(target: Callable[[Random], None]) -> Callable[[Random], None]:
    """Whatever was sent, the workspace must still open and export."""

    def case(chance: Random) -> None:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["REDRAFT_HOME"] = folder
            import_rows(current(), [RUN | {"stop_reason": "insufficient_evidence"}], "b")
            try:
                target(chance)
            finally:
                assert jobs.wait(current(), "b", 20)
                reopened = Workspace(Path(folder))
                assert "".join(export_runs(reopened, None)).encode()
                assert "".join(decision_lines(decision_rows(reopened, None), "csv")).encode()
                assert not reopened.damaged_files()

    return case


def _session(mode: str = "label") -> dict:
    return {"batch": "b", "mode": mode, "reviewer": "r2", "order": ""}


def _reading(chance: Random) -> None:
    set_quota(current(), "b", 2, 10)
    about = {"session": _session(chance.choice(("label", "edit", "audit", "compare"))), "run": _ID}
    name, body = chance.choice(
        (
            ("items", about | {"round": 0, "held": [[_ID, 1]], "count": 4}),
            ("items", about | {"run": None}),
            ("pair", about | {"rounds": [0, 1]}),
            ("recheck", about | {"original": 0, "version": 1, "text": _DRAFT}),
            ("download", about | {"original": 0, "text": _DRAFT, "kind": "tracked"}),
            ("source", about | {"text": "The wall is open.", "name": "notes"}),
        )
    )
    _request("POST", f"/desk/{name}", mutate.as_json(chance, body))


def _deciding(chance: Random) -> None:
    session = _session(chance.choice(("label", "label", "label", "audit", "compare")))
    decision = {"id": "d", "run": _ID, "round": 0} | chance.choice(_ANSWERS)
    if session["mode"] != "label":
        token = _request("POST", "/desk/items", json.dumps({"session": session}).encode())["at"][0]
        answer = {"action": "label", "verdict": "pass"} if session["mode"] == "audit" else {"action": "left"}
        decision = {"id": "d", "run": token, "round": 0, "note": "Sure.", "seconds": 1} | answer
    body = mutate.as_json(chance, {"sent": [{"session": session, "decision": decision}]})
    if chance.random() < 0.6:
        body = json.dumps(
            {"sent": [{"session": session, "decision": mutate.data(chance, decision)}]}
        ).encode()
    receipts = _request("POST", "/desk/decisions", body)["receipts"]
    taken = [each for each in receipts if "refused" not in each]
    assert (len(current().batch("b").ledger.ids) > 1) == bool(taken), "the receipt and the disk disagree"
    _request("POST", "/desk/items", json.dumps({"session": _session("edit"), "run": _ID}).encode())
    if receipts and not taken:
        raise RedraftError(receipts[0]["refused"])


def _api(chance: Random) -> None:
    token = tokens.create(current(), "fuzz")
    if chance.random() < 0.7:
        body = mutate.as_json(chance, [RUN | {"batch": "b", "id": chance.choice((_ID, "new"))}])
        for each in _request("POST", "/api/runs", body, token=token)["runs"]:
            assert current().batch(each["batch"]).run(each["id"])
            asked = {"session": _session("edit") | {"batch": each["batch"]}, "run": each["id"]}
            _request("POST", "/desk/items", json.dumps(asked).encode())
    else:
        query = {"batch": "b", "run": _ID, "wait": "0", "until": "verdict"}
        name = chance.choice(list(query))
        query[name] = "-" * (name == "wait") + mutate.text(
            chance, query[name]
        )  # A valid wait would be obeyed.
        _request("GET", "/api/decisions", query=urlencode(query, errors="surrogatepass"), token=token)


TARGETS = {
    "desk": _in_a_workspace(_reading),
    "decisions": _in_a_workspace(_deciding),
    "api": _in_a_workspace(_api),
}
