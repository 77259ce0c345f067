"""Traces in, and decisions out, on a real server."""

import gzip
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import requests
from google.rpc.status_pb2 import Status
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from standardwebhooks import Webhook

from services.importing.imports import import_rows
from services.integrations import events, traces, webhook
from services.maintenance import batch_deletion, run_deletion
from storage.workspace import Workspace
from tests.importing.logs import AGENT, ANSWER, ASKED, RESULT, chat_span, otlp
from tests.storage.builders import decide, decision
from tests.test_http_api import api, run  # noqa: F401
from tests.warm import WarmServer
from web.api import MAX_BODY

TRACE = "a" * 32


def wait_for(find):
    while not (found := find()):
        time.sleep(0.05)
    return found


@pytest.fixture
def send(home, monkeypatch):
    """Sends spans and has them stored at once, and returns the batch's runs."""
    monkeypatch.setattr(traces, "QUIET_WITH_ROOT", 0)
    workspace = Workspace(home)

    def send(*spans, sample=1):
        traces.receive(workspace, otlp(*spans), "b", sample)
        traces.store_quiet_traces(Workspace(home))  # As after a restart.
        batch = workspace.batch("b")
        return [batch.run(each) for each in batch.runs] if batch else []

    return send


def test_the_real_exporter_sends_a_trace(api):  # noqa: F811
    url = api.url.replace("/api", "/v1/traces")
    provider = TracerProvider(resource=Resource.create({"service.name": "shop"}))
    provider.add_span_processor(
        BatchSpanProcessor(OTLPSpanExporter(url, headers=api.auth, compression=Compression.Gzip))
    )
    tracer = provider.get_tracer("tests")
    with tracer.start_as_current_span("request") as root:
        for each in AGENT[1:]:
            attributes = {one["key"]: one["value"]["stringValue"] for one in each["attributes"]}
            tracer.start_span("step", attributes=attributes | {"cost": float("nan")}).end()
            provider.force_flush()
    provider.shutdown()
    name = f"{root.get_span_context().trace_id:032x}"
    stored = wait_for(lambda: (batch := api.workspace.batch("shop")) and batch.run(name))
    assert (stored.task.prompt, stored.task.sources[0].text, stored.final.draft) == (ASKED, RESULT, ANSWER)


def test_traces_need_a_token_and_a_sound_body_within_the_limit(api):  # noqa: F811
    def post(body, query="", **headers):
        return requests.post(api.url.replace("/api", f"/v1/traces{query}"), body, headers=api.auth | headers)

    protobuf = {"Content-Type": "application/x-protobuf"}
    refused = post(b"", Authorization="Bearer no", **protobuf)
    assert refused.status_code == 401 and "token" in Status.FromString(refused.content).message
    assert [post(*each).status_code for each in ((b"[]",), (b"{",), (b"{}", "?sample=2"))] == [400] * 3
    assert post(b"\xff\xff", **protobuf).status_code == 400
    assert post(gzip.compress(b" " * (MAX_BODY + 1)), **{"Content-Encoding": "gzip"}).status_code == 413
    assert (post(b"{}").json(), post(b"", **protobuf).content) == ({}, b"")


def test_a_trace_waits_for_its_root_and_late_spans_join_it(send):
    assert send(AGENT[3]) == []
    (first,) = send(AGENT[0], AGENT[3])
    (fuller,) = send(*AGENT)
    assert (first.task.sources, fuller.task.sources[0].text, fuller.rounds) == ((), RESULT, first.rounds)
    assert send(*AGENT) == [fuller]


def test_late_spans_change_no_reply_and_nothing_that_was_judged(send, home):
    (first,) = send(AGENT[0], AGENT[3])
    decide(Workspace(home).batch("b"), decision("d", run=TRACE))
    assert [(each.id, len(each.task.sources)) for each in send(*AGENT)] == [(TRACE, 0), (f"{TRACE}#2", 1)]
    runs = send(chat_span(5, 1, ASKED, "It failed."))
    assert (runs[0], [each.final.draft for each in runs]) == (first, [ANSWER, ANSWER, "It failed."])


def test_a_sample_keeps_traces_whole(send):
    spans = [each | {"traceId": f"{at:032x}"} for at in range(100) for each in AGENT]
    runs = send(*spans, sample=0.25)
    assert 12 < len(runs) < 38 and all(each.task.sources for each in runs)


@pytest.mark.parametrize("whole", [True, False])
def test_deleting_removes_the_spans_too(send, home, whole):
    send(*AGENT, chat_span(1, None, "T", "A", trace="b" * 32))
    batch_deletion.delete(Workspace(home), "b", "r1") if whole else run_deletion.delete(
        Workspace(home), "b", TRACE, "r1"
    )
    assert not [each for each in home.rglob("*") if each.is_file() and RESULT.encode() in each.read_bytes()]


def test_one_cursor_follows_every_batch_and_waits(api):  # noqa: F811
    def get(**query):
        return requests.get(f"{api.url}/events", query, headers=api.auth)

    api.post([run(batch="one"), run(batch="two")])
    start = get().json()["cursor"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(get, after=start, wait=30)
        decide(api.workspace.batch("two"), decision("d1", run="a"))
        (event,) = waiting.result().json()["events"]
    assert (event["batch"], event["decision"]["id"], event["now"]["verdict"]) == (
        "two",
        "d1",
        event["decision"]["verdict"],
    )
    decide(api.workspace.batch("one"), decision("d2", run="a"))
    page = get(after=event["cursor"]).json()
    assert [each["decision"]["id"] for each in page["events"]] == ["d2"]
    assert get(after=page["cursor"]).json() == {"events": [], "cursor": page["cursor"], "more": False}
    assert (get(after="other-1").status_code, requests.get(f"{api.url}/events").status_code) == (400, 401)


def test_a_cursor_outlasts_a_deletion_and_a_restart(home):
    import_rows(workspace := Workspace(home), [run("a"), run("b")], "b")
    for at, name in enumerate("abab"):
        decide(workspace.batch("b"), decision(f"d{at}", run=name))
    first = events.read_events(workspace, None, 2)
    run_deletion.delete(workspace, "b", "a", "r1")
    assert [each["decision"]["id"] for each in events.read_events(Workspace(home), first.cursor).events] == [
        "d3"
    ]


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.got.append(
                (self.path, dict(self.headers), self.rfile.read(int(self.headers["content-length"])))
            )
            self.send_response(server.answers.pop(0) if server.answers else 204)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.got, server.answers, server.url = [], [], f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def test_the_webhook_is_signed_follows_no_redirect_and_goes_on_after_a_restart(home, receiver):
    import_rows(workspace := Workspace(home), [run("a")], "b")
    decide(workspace.batch("b"), decision("before", run="a"))
    secret, receiver.answers = webhook.set_url(workspace, receiver.url), [307]
    for name in ("d1", "d2"):
        decide(workspace.batch("b"), decision(name, run="a"))
    for _ in range(2):
        webhook.deliver(workspace)
    state = webhook.describe(workspace)
    assert (len(receiver.got), state.waiting) == (1, 2) and "Redirects are not followed" in state.last.error

    webhook.retry_now(workspace)
    with WarmServer(home):
        wait_for(lambda: not webhook.describe(workspace).waiting)
    sent = [
        Webhook(secret).verify(body, headers)["data"]["decision"]["id"] for _, headers, body in receiver.got
    ]
    assert (sent, {each[0] for each in receiver.got}) == (["d1", "d1", "d2"], {"/hook"})
    assert len({headers["webhook-id"] for _, headers, _ in receiver.got}) == 2
    assert (
        json.loads(receiver.got[0][2])["type"] == "decision.stored"
        and not webhook.describe(workspace).last.error
    )
