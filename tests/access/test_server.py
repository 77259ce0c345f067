"""Sign-in, against a real server."""

import os
import re
import stat
import subprocess

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from services.access import sign_in_sessions, tokens
from services.workspace import Workspace, current
from tests.access.serving import CONFINED, SECRET_TEXT, TeamServer, client, fill
from tests.browser.harness import ROOT, free_port
from tests.warm import run_module

LIST_ROUTES = """
import app
for route in app.app._build_starlette_app().routes:
    print("route", route.path or "/")
for name, *_ in app.PAGES:
    print("route", "/" + name)
"""
EXPOSED = [
    ("redraft", "serve", "--no-browser", "--host", "0.0.0.0"),
    ("streamlit", "run", "app.py", "--server.headless=true", "--server.address=0.0.0.0"),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("team") / "home"
    with TeamServer(home, workspace=fill(Workspace(home))) as server:
        yield server
    assert "Traceback" not in server.log.read_text()
    assert server.contacts <= {f"127.0.0.1:{server.port}"}


def socket(server, session=None, **headers):
    if session:
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in session.cookies.items())
    return connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", additional_headers=headers, proxy=None)


def decide(server, client, reviewer, id_, **fields):
    decision = {"id": id_, "run": "r0", "round": 0, "action": "accept", "verdict": "fail"} | fields
    sent = [{"session": {"batch": "b", "reviewer": reviewer}, "decision": decision}]
    return client.post(f"{server.url}/desk/decisions", json={"sent": sent})


def items(server, client, reviewer, **session):
    return client.post(
        f"{server.url}/desk/items", json={"session": {"batch": "b", "reviewer": reviewer} | session}
    )


def test_signed_out_every_route_of_the_app_refuses(server):
    listed = subprocess.check_output([CONFINED[0], "-c", LIST_ROUTES], cwd=ROOT, text=True)
    paths = [re.sub(r"{.*?}", "x", path) for path in re.findall(r"^route (.*)$", listed, re.MULTILINE)]
    assert {"/desk/items", "/api/runs", "/media/x", "/_stcore/upload_file/x/x", "/review"} <= set(paths)
    for path in paths:
        for method in ("GET", "POST", "PUT", "DELETE"):
            for accept in ("text/html", "*/*"):
                reply = client().request(
                    method, f"{server.url}{path}?batch=b&run=r0", headers={"Accept": accept}
                )
                assert SECRET_TEXT not in reply.text
                refusals = (401, 404, 405) if path.startswith(("/api/", "/v1/")) else (401,)
                assert reply.status_code in refusals or path == "/_stcore/health", (method, path)


def test_a_websocket_needs_a_session_and_this_origin(server):
    session = server.client("rex")
    claimed = {"X-Redraft-Session": sign_in_sessions.sign_in(server.workspace, server.link("ada"))}
    for who, headers in ((None, {}), (None, claimed), (session, {"Origin": "https://elsewhere.example"})):
        with pytest.raises(InvalidStatus, match="403"):
            socket(server, who, **headers)


def test_revoking_ends_an_open_websocket_and_the_cookie(server):
    session = server.client("tom", "viewer")
    with socket(server, session) as open_socket:
        open_socket.send(BackMsg(rerun_script={"page_name": "account"}).SerializeToString())
        while b"Your role is" not in open_socket.recv(60):
            pass
        server.cli("invite", "tom", "--revoke")
        with pytest.raises(ConnectionClosed):
            while True:
                open_socket.recv(20)
    server.link("tom")
    assert items(server, session, "tom").status_code == 401


def test_a_link_survives_a_preview_and_works_once(server):
    link = server.link("ria")
    for method in ("HEAD", "GET"):
        preview = client().request(method, link)
        assert preview.ok and not preview.cookies
    first, second = (
        client().post(f"{server.url}/sign-in", {"link": link}, allow_redirects=False) for _ in range(2)
    )
    assert (first.status_code, second.status_code) == (303, 401)
    assert first.headers["Set-Cookie"].endswith("httponly; samesite=lax")
    assert link.partition("#")[2] not in (server.home / "team.json").read_text()
    assert os.name == "nt" or stat.S_IMODE((server.home / "session.key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("then", "goes"), [("/review?run=r1", "/review?run=r1"), ("//elsewhere.example", "/")]
)
def test_signing_in_over_tls_leads_on_only_within_the_app(server, then, goes):
    form, headers = {"link": server.link("ria"), "then": then}, {"X-Forwarded-Proto": "https"}
    reply = client().post(f"{server.url}/sign-in", form, headers=headers, allow_redirects=False)
    assert reply.headers["Location"] == goes
    assert reply.headers["Set-Cookie"].endswith("; secure")


def test_a_copy_of_the_cookie_is_useless_after_signing_out(server):
    session, copy = server.client("rex"), client()
    copy.cookies.update(session.cookies.get_dict())
    assert SECRET_TEXT in items(server, copy, "rex").text
    assert "You are signed out" in session.post(f"{server.url}/sign-out").text
    assert items(server, copy, "rex").status_code == 401


def test_a_reviewer_decides_only_under_their_own_name(server):
    rex = server.client("rex")
    assert decide(server, rex, "ria", "forged").status_code == 403
    assert items(server, rex, "ria").status_code == 403
    assert decide(server, rex, "rex", "own").json() == {"receipts": [{}]}
    sent = [{"session": {"batch": "b", "reviewer": "rex"}, "decision": {"id": "inner", "reviewer": "ria"}}]
    assert rex.post(f"{server.url}/desk/decisions", json={"sent": sent}).status_code == 403
    assert set(server.workspace.batch("b").ledger.ids) == {"own"}


def test_a_new_role_holds_at_once(server):
    session = server.client("una", "reviewer")
    assert "Ask an admin to draw one" in items(server, session, "una", mode="audit").text
    server.cli("invite", "una", "--change-role", "viewer")
    assert "una\tviewer\tsigned in on 1 browser" in server.cli("invite", "--list")
    assert SECRET_TEXT in items(server, session, "una").text
    assert decide(server, session, "una", "late").status_code == 403
    assert items(server, session, "una", mode="compare").status_code == 403


def test_the_api_takes_tokens_alone_and_tokens_open_nothing_else(server):
    run, program = {"batch": "sent", "rounds": [{"draft": "Text."}]}, client()
    program.headers["Authorization"] = f"Bearer {tokens.create(server.workspace, 'nightly')}"
    assert server.client("ada").post(f"{server.url}/api/runs", json=run).status_code == 401
    assert program.post(f"{server.url}/api/runs", json=run).ok
    assert items(server, program, "nightly").status_code == 401


@pytest.mark.parametrize("arguments", [*EXPOSED, ("redraft", "serve", "--no-browser", "--sign-in")])
def test_with_nobody_invited_it_refuses_to_start(arguments, tmp_path):
    port = ("--server.port" if "streamlit" in arguments else "--port", str(free_port()))
    status, _, errors = run_module(
        [CONFINED[-1], *arguments, *port], {"CONTACTS": str(tmp_path / "contacts")}
    )
    assert status == 2
    assert "redraft invite" in errors and "Traceback" not in errors


def test_another_address_switches_sign_in_on(home):
    with TeamServer(home, EXPOSED[1], fill(current())) as server:
        assert client().get(server.url).status_code == 401
        assert SECRET_TEXT in items(server, server.client("vic"), "vic").text
        assert server.contacts <= {f"127.0.0.1:{server.port}"}


def test_with_sign_in_off_a_proxied_request_is_refused(home):
    with TeamServer(home, ("redraft", "serve", "--no-browser"), fill(current())) as server:
        assert items(server, client(), "anyone").ok
        assert "Sign-in is off" in client().get(server.link("ada")).text
        for name in ("X-Forwarded-For", "X-Forwarded-Proto", "Forwarded", "X-Real-IP", "Via", "Host"):
            reply = client().get(server.url, headers={name: "proxy.example"})
            assert reply.status_code == 403 and "--sign-in" in reply.text
