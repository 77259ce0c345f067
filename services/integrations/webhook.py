"""Sends each decision to the workspace's webhook, in order, signed as Standard Webhooks specifies."""

import base64
import json
import secrets
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import httpx2
from filelock import FileLock, Timeout
from standardwebhooks import Webhook

from redraft.errors import RedraftError
from redraft.records.webhook import Delivery, WebhookState
from services.access.acting import require
from services.integrations import events
from services.workspace import Workspace

RETRY_SECONDS = (5, 30, 120, 600, 3600)
"""The wait after each failure in a row. The last is repeated, so no decision is ever given up."""
TIMEOUT = 15
_AT_ONCE = 50


def set_url(workspace: Workspace, url: str) -> str:
    """Send later decisions to this address, and return a new secret to check their signatures with."""
    require("admin")
    try:
        parsed = httpx2.URL(url := url.strip())
    except httpx2.InvalidURL:
        parsed = httpx2.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo:
        raise RedraftError(
            "Give an address such as https://example.com/redraft, with no name or password in it."
        )
    workspace.create()
    secret, cursor = (
        f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}",
        events.latest_cursor(workspace),
    )
    with workspace.live.webhook.editing() as state:
        # What an earlier address never got goes to the new one.
        state |= {
            "url": url,
            "secret": secret,
            "cursor": state.get("cursor", cursor),
            "failures": 0,
            "due": 0,
        }
    return secret


def remove(workspace: Workspace) -> None:
    require("admin")
    with workspace.live.webhook.editing() as state:
        state.clear()


def retry_now(workspace: Workspace) -> None:
    require("admin")
    with workspace.live.webhook.editing() as state:
        state.update({"due": 0} if state else {})


def describe(workspace: Workspace) -> WebhookState | None:
    require("admin")
    if not (state := workspace.live.webhook.read()):
        return None
    waiting = _read_unsent(workspace, state, 0).waiting
    due = datetime.fromtimestamp(state["due"], UTC).isoformat(timespec="seconds") if state["due"] else None
    return WebhookState(url=state["url"], waiting=waiting, last=state.get("last"), next_try=due)


def deliver(workspace: Workspace) -> None:
    """Send what is due. The cursor moves only after an answer of 2xx, so a restart repeats at most one."""
    if not (state := workspace.live.webhook.read()) or state["due"] > time.time():
        return
    with suppress(Timeout), FileLock(workspace.live.folder / "delivering.lock", timeout=0):
        state = workspace.live.webhook.read()
        for event in _read_unsent(workspace, state, _AT_ONCE).events if state else ():
            delivery = _send(state["url"], state["secret"], event)
            with workspace.live.webhook.editing() as stored:
                if stored.get("secret") != state["secret"]:
                    return  # It was changed or removed meanwhile.
                stored["last"] = delivery.plain()
                if delivery.error:
                    wait = RETRY_SECONDS[min(stored["failures"], len(RETRY_SECONDS) - 1)]
                    stored |= {"failures": stored["failures"] + 1, "due": time.time() + wait}
                    return
                stored |= {"cursor": event["cursor"], "failures": 0, "due": 0}


def _read_unsent(workspace: Workspace, state: dict[str, Any], most: int) -> events.Page:
    # If the log of events was lost, sending some twice is better than never sending others.
    is_known = state["cursor"].partition("-")[0] == events.latest_cursor(workspace).partition("-")[0]
    return events.read_events(workspace, state["cursor"] if is_known else None, most)


def _send(url: str, secret: str, event: dict[str, Any]) -> Delivery:
    now, name = datetime.now(UTC), f"msg_{event['id']}"
    body = json.dumps(
        {"type": "decision.stored", "timestamp": event["decision"]["time"] or now.isoformat(), "data": event}
    )
    headers = {
        "content-type": "application/json",
        "webhook-id": name,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(name, now, body),
    }
    try:
        # Streamed, so that the answer's body is never read.
        with httpx2.stream(
            "POST", url, content=body, headers=headers, timeout=TIMEOUT, follow_redirects=False
        ) as answer:
            error = None if answer.is_success else f"It answered {answer.status_code}."
            if error and 300 <= answer.status_code < 400:
                error += " Redirects are not followed: give the address that it redirects to."
    except httpx2.TimeoutException:
        error = f"It did not answer within {TIMEOUT} seconds."
    except (httpx2.HTTPError, UnicodeError) as failure:
        error = f"It could not be reached: {failure}"
    return Delivery(time=now.isoformat(timespec="seconds"), error=error)
