"""An OpenAI-compatible server on 127.0.0.1 that answers from a script.

with StubServer() as stub:                    # plays writer, critic and reviser
    Endpoint("stub", stub.base_url)
with StubServer([error(429), "Hello"]):       # or these answers, in order
    ...
"""

import json
import re
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from redraft.models import ChatMessage, read_section
from redraft.models.prompting import load_prompt

HYPE = ("amazing", "incredible", "world-class")


@dataclass
class Response:
    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG_UP = Response("", status=0)


@dataclass
class Seen:
    """One request, as the server received it."""

    body: dict
    authorization: str | None = None

    @property
    def messages(self):
        return [ChatMessage(**message) for message in self.body["messages"]]

    @property
    def role(self):
        system = self.messages[0].content
        roles = ("writer", "critic", "reviser", "verifier", "judge")
        return next((role for role in roles if system.startswith(load_prompt(role))), None)

    def section(self, name):
        return read_section(self.messages, name)


def completion(content, *, finish_reason="stop", refusal=None, **fields):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    body = {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20},
    }
    return Response(json.dumps(body | fields))


def error(status, message="Something went wrong.", code=None, headers=None):
    return Response(json.dumps({"error": {"message": message, "code": code}}), status, headers or {})


def finding(quote, criterion="support", severity=4, **fields):
    problem = f"Nothing backs “{quote}”."
    return {"criterion": criterion, "quote": quote, "problem": problem, "severity": severity} | fields


def report(*findings, criteria=("support", "coverage"), score=None, **fields):
    """A critic's reply in which the criteria with findings fail. The default criteria are `grounded`'s."""
    failed = {each["criterion"] for each in findings}
    usual = {name: 1 / (1 + sum(each["criterion"] == name for each in findings)) for name in criteria}
    results = [
        {
            "criterion": name,
            "verdict": "fail" if name in failed else "pass",
            "score": usual[name] if score is None else score,
        }
        for name in criteria
    ]
    critique = "Some of it has no support." if findings else "No changes needed."
    return {"findings": list(findings), "criteria": results, "critique": critique} | fields


def play_roles(seen):
    """The writer copies the source and adds hype, the critic faults hype, and the reviser mends."""
    if seen.role == "writer":
        opening = (seen.section("source 1") or "The work is finished.")[:400]
        return f"{opening} It is an amazing result."
    if seen.role == "critic":
        criteria = [line.partition(":")[0] for line in seen.section("criteria").splitlines()]
        hype = [word for word in HYPE if word in seen.section("draft")]
        return report(*(finding(word, criteria[0], fix="Remove it.") for word in hype), criteria=criteria)
    if seen.role == "reviser":
        return _revised(seen.section("draft"), seen.section("findings"))
    if seen.role == "verifier":
        stated = seen.section("claim").rstrip(".") in seen.section("passage")
        return {"reason": "Compared word for word.", "verdict": "supported" if stated else "unsupported"}
    if seen.role == "judge":
        a, b = (sum(map(seen.section(name).count, HYPE)) for name in ("draft a", "draft b"))
        return {"reason": "Counted the hype.", "better": "tie" if a == b else "a" if a < b else "b"}
    return "OK"


def _revised(draft, findings):
    """Puts in what a fix such as "Say £20 million." names, or else drops the sentence."""
    for entry in re.split(r"^\d+\. ", findings, flags=re.MULTILINE):
        quote = re.search(r"^ +Quote: (.+)$", entry, re.MULTILINE)
        better = re.search(r"^ +Fix: (?:Say|Use|Write|Change .* to) “?(.+?)”?\.?$", entry, re.MULTILINE)
        if quote and better:
            draft = draft.replace(quote[1], better[1], 1)
        elif quote:
            sentences = re.split(r"(?<=[.!?]) ", draft)
            draft = " ".join(each for each in sentences if quote[1] not in each) or draft
    return draft


class StubServer:
    """`script` is a list of answers or a function of a `Seen`. An answer is text, a dict or a `Response`."""

    def __init__(self, script: list | Callable = play_roles, models: Sequence[str] = ()):
        self.requests: list[Seen] = []
        self._script = script if callable(script) else list(script)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.answer = self._answer
        self._server.models = models
        self.base_url = f"http://127.0.0.1:{self._server.server_port}/v1"

    @property
    def environment(self):
        """What points the app or the command line at this server."""
        return {"OPENAI_BASE_URL": self.base_url, "OPENAI_API_KEY": "stub-key", "REDRAFT_MODEL": "stub"}

    def configure(self, monkeypatch):
        """Points this process at the server, until the test ends."""
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, seen):
        self.requests.append(seen)
        if callable(self._script):
            answer = self._script(seen)
        else:
            answer = self._script.pop(0) if self._script else error(418, "The script has run out.")
        if isinstance(answer, Response):
            return answer
        return completion(answer if isinstance(answer, str) else json.dumps(answer))


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # A client may be killed while it waits.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(self.server.answer(Seen(body, self.headers["Authorization"])))

    def do_GET(self):
        listed = [{"id": name} for name in self.server.models]
        self._send(
            Response(json.dumps({"data": listed})) if listed and self.path == "/v1/models" else error(404)
        )

    def _send(self, response):
        if response is HANG_UP:
            return
        payload = response.body.encode()
        self.send_response(response.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(payload)} | response.headers
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
