"""A reviewer's browser as an HTTP client: the calls of the desk's queue, watch and outbox."""

import json
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.client import HTTPConnection, HTTPException

ENOUGH, AT_ONCE, KEPT = 12, 4, 80
POLL = 2
LETTERS, RETRY, PATIENCE = 20, 1, 30
_HEADERS = {"Content-Type": "application/json", "X-Redraft": "desk"}

Ref = tuple[str, int]


@dataclass
class Record:
    """What one reviewer did and met."""

    session: dict
    served: set[Ref] = field(default_factory=set)
    pressed: dict[str, float] = field(default_factory=dict)
    confirmed: dict[str, float] = field(default_factory=dict)
    refills: list[float] = field(default_factory=list)
    stalls: int = 0
    """Keys after which the next item was not yet in the browser."""
    faults: list[str] = field(default_factory=list)


class Failed(Exception):
    pass


class Reviewer:
    def __init__(self, port: int, session: dict) -> None:
        self.record = Record(session)
        self._port, self._session = port, session
        self._ahead: list[Ref] = []
        self._held: dict[Ref, dict] = {}
        self._decided: set[Ref] = set()
        self._current: Ref | None = None
        self._outbox: list[dict] = []
        self._state, self._sending, self._refilling = threading.Lock(), threading.Lock(), threading.Lock()
        self._polling, self._poll_due = threading.Lock(), 0.0
        self._idle: list[HTTPConnection] = []

    def open(self) -> None:
        self._current = self._fetch(None, 0)
        self._refill()

    def work(self, first: float, every: float, until: float) -> None:
        """Keys keep to the clock, so that a slow server cannot lighten its own load."""
        due, helpers = first, []
        while due < until and time.monotonic() < until:
            time.sleep(max(0, due - time.monotonic()))
            if self._current:
                self._decide(self._current)
            self._advance()
            started = map(_started, (self._send, self._refill, self._poll))
            helpers = [each for each in (*helpers, *started) if each.is_alive()]
            due += every
        for each in helpers:
            each.join()
        for connection in self._idle:
            connection.close()

    def _decide(self, ref: Ref) -> None:
        run, mode = self._held[ref], self._session["mode"]
        decision = {"id": uuid.uuid4().hex, "run": ref[0], "round": ref[1], "seconds": 2}
        if mode == "edit":
            last = run["rounds"][-1]
            decision |= {"question": "copy", "action": "approve", "text": last["draft"]}
            decision |= {"round": last["number"], "original": ref[1]}
            # Without a waiver, the server runs the checks again.
            decision |= {"waiver": "Read against the source."} if run["blocked"] else {}
        else:
            decision |= {"action": "label", "verdict": "pass" if len(self._decided) % 3 else "fail"}
        self._decided.add(ref)
        self.record.pressed[decision["id"]] = time.monotonic()
        self._outbox.append({"session": self._session, "decision": decision})

    def _advance(self) -> None:
        ref = self._upcoming()
        if ref not in self._held:
            self.record.stalls += 1
            try:
                self._send()
                self._fetch(self._current, min(16, 2 + len(self._outbox)))
                if (ref := self._upcoming()) and ref not in self._held:
                    self._fetch(ref, 0)
            except Failed:
                ref = None
        self._current = ref
        if ref:
            painted = {"run": ref[0], "round": ref[1], "time": datetime.now(UTC).isoformat()}
            self._outbox.append({"session": self._session, "painted": painted})

    def _poll(self) -> None:
        """Ask for news as the desk does: two seconds after its last such question was answered."""
        if self._current and self._polling.acquire(blocking=False):
            time.sleep(max(0, self._poll_due - time.monotonic()))
            with suppress(Failed):
                self._fetch(self._current, ENOUGH + AT_ONCE)
            self._poll_due = time.monotonic() + POLL
            self._polling.release()

    def _waiting(self) -> list[Ref]:
        ahead = self._ahead
        following = ahead[ahead.index(self._current) + 1 :] if self._current in ahead else ahead
        return [ref for ref in following if ref not in self._decided]

    def _upcoming(self) -> Ref | None:
        return next(iter(self._waiting()), None)

    def _refill(self) -> None:
        if not self._refilling.acquire(blocking=False):
            return
        try:
            while self._current:
                ready, before = sum(ref in self._held for ref in self._waiting()), len(self.record.served)
                if ready >= ENOUGH and self._current in self._ahead:
                    break
                started = time.monotonic()
                self._fetch(self._current, min(ready, ENOUGH) + AT_ONCE)
                self.record.refills.append(time.monotonic() - started)
                if len(self.record.served) - before < AT_ONCE:
                    break
        except Failed:
            pass
        finally:
            self._refilling.release()

    def _fetch(self, at: Ref | None, count: int) -> Ref | None:
        body = {"session": self._session, "held": list(self._held) if count else [], "count": count}
        body["audits"] = at is None  # As after "Go on anyway".
        answer = self._call("items", body | ({"run": at[0], "round": at[1]} if at else {}))
        runs, first = {each["id"]: each for each in answer["runs"]}, answer.get("at")
        with self._state:
            for item in answer["items"]:
                ref, found = tuple(item["ref"]), item.get("recheck", {}).get("open", ())
                self._held[ref] = runs[ref[0]] | {"blocked": any(each.get("blocking") for each in found)}
                self.record.served.add(ref)
            self._held = dict(list(self._held.items())[-KEPT:])
            self._ahead = [tuple(each) for each in (first, *answer["ahead"]) if each]
        return first and tuple(first)

    def _send(self) -> None:
        with self._sending:
            deadline = time.monotonic() + PATIENCE
            while (letters := self._outbox[:LETTERS]) and time.monotonic() < deadline:
                try:
                    answer = self._call("decisions", {"sent": letters})
                except Failed:
                    time.sleep(RETRY)
                    continue
                for letter, receipt in zip(letters, answer["receipts"], strict=False):
                    if "refused" in receipt:
                        self.record.faults.append(receipt["refused"])
                    elif "decision" in letter:
                        self.record.confirmed[letter["decision"]["id"]] = time.monotonic()
                del self._outbox[: len(answer["receipts"])]
                if "failure" in answer:
                    self.record.faults.append(answer["failure"])
                    time.sleep(RETRY)

    def _call(self, name: str, body: dict) -> dict:
        with self._state:
            reused = self._idle.pop() if self._idle else None
        connection = reused or HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        try:
            connection.request("POST", f"/desk/{name}", json.dumps(body).encode(), _HEADERS)
            response = connection.getresponse()
            data = response.read()
        except (OSError, HTTPException) as error:
            connection.close()
            if reused and isinstance(error, ConnectionError):  # A browser, too, replaces one that idled out.
                return self._call(name, body)
            self.record.faults.append(f"{name}: {error!r}")
            raise Failed from error
        self._idle.append(connection)
        if response.status != 200:
            self.record.faults.append(f"{name}: {response.status} {data[:200]!r}")
            raise Failed
        return json.loads(data)


def _started(work) -> threading.Thread:
    thread = threading.Thread(target=work)
    thread.start()
    return thread
