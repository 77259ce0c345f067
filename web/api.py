"""Serves the HTTP API. Its routes are public, and must keep working: see docs/api.md."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from pydantic import Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from redraft.errors import RedraftError
from redraft.exchange.rows import MAX_DEPTH
from redraft.records import Record
from services.access import tokens
from services.critics import adding
from services.integrations import events, http_api, traces
from services.integrations.http_api import InvalidRuns, NotFound, Problem
from services.workspace import current
from web.throttle import Throttle

MAX_BODY = 32 * 1024 * 1024
MAX_WAIT = 60
_POLL = 0.2
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
_NOT_CACHED = {"Cache-Control": "no-store"}
_wrong_tokens = Throttle()

Handler = Callable[[Request], Awaitable[Response]]


class _RunsQuery(Record):
    """The query of `POST /api/runs`."""

    batch: str | None = None
    overrule: bool = False


class _DecisionsQuery(Record):
    """The query of `GET /api/decisions`.

    The id is not in the path, since it may hold slashes or be `..`, which not every client sends unchanged.
    """

    batch: str
    run: str
    wait: float = Field(default=0, ge=0, le=MAX_WAIT)
    until: http_api.Until = "copy"


class _VerdictsQuery(Record):
    batch: str
    critic: str


class _EventsQuery(Record):
    after: str | None = None
    wait: float = Field(default=0, ge=0, le=MAX_WAIT)


class _TracesQuery(Record):
    batch: str | None = None
    sample: float = Field(default=1, ge=0, le=1)


def routes() -> list[BaseRoute]:
    return [
        _route("/api/runs", "POST", _add_runs),
        _route("/api/decisions", "GET", _get_decisions),
        _route("/api/verdicts", "POST", _add_verdicts),
        _route("/api/events", "GET", _get_events),
        Route("/v1/traces", _speak_otlp, methods=_METHODS),
        Route("/v1/{rest:path}", _not_found, methods=_METHODS),
        # Without this, a mistyped address would get the app's page, with status 200.
        Route("/api/{rest:path}", _not_found, methods=_METHODS),
    ]


async def _add_runs(request: Request) -> Response:
    query = _RunsQuery.model_validate(dict(request.query_params))
    if (body := await _read_body(request)) is None:
        return _error(413, f"A request may have {MAX_BODY >> 20} MB. Send fewer runs at a time.")
    stored = await run_in_threadpool(
        lambda: http_api.add_runs(current(), _parse_body(body), query.batch, query.overrule)
    )
    return JSONResponse(stored.model_dump(), headers=_NOT_CACHED)


async def _add_verdicts(request: Request) -> Response:
    query = _VerdictsQuery.model_validate(dict(request.query_params))
    if (body := await _read_body(request)) is None:
        return _error(413, f"A request may have {MAX_BODY >> 20} MB. Send fewer verdicts at a time.")
    added = await run_in_threadpool(
        lambda: adding.add_rows(current(), query.batch, query.critic, _parse_body(body))
    )
    return JSONResponse(added._asdict(), headers=_NOT_CACHED)


async def _read_body(request: Request) -> bytes | None:
    """Return the body, or None as soon as it is over the limit."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            return None
    return bytes(body)


async def _speak_otlp(request: Request) -> Response:
    otlp = await run_in_threadpool(import_module, "web.otlp")  # Protobuf is slow to import.

    async def add_spans(request: Request) -> Response:
        query = _TracesQuery.model_validate(dict(request.query_params))
        if (body := await _read_body(request)) is None:
            return _error(413, f"A request may have {MAX_BODY >> 20} MB. Send fewer spans at a time.")
        try:
            spans = await run_in_threadpool(otlp.decode_request, request, body, MAX_BODY)
        except otlp.TooLarge as error:
            return _error(413, error)
        await run_in_threadpool(traces.receive, current(), spans, query.batch, query.sample)
        return JSONResponse({}, headers=_NOT_CACHED)

    reply: Response = otlp.encode_reply(request, await _answer(request, "POST", add_spans))
    return reply


def _parse_body(body: bytes) -> list[object]:
    try:
        data = json.loads(body)
    except RecursionError:
        fault = f"The body is nested more than {MAX_DEPTH} levels deep. Flatten it."
    except ValueError as error:
        fault = f"The body is not JSON in UTF-8 ({error}). Send one run, or a list of runs."
    else:
        return data if isinstance(data, list) else [data]
    raise InvalidRuns([Problem(message=fault)])


async def _get_decisions(request: Request) -> Response:
    query = _DecisionsQuery.model_validate(dict(request.query_params))
    deadline, about = time.monotonic() + query.wait, (current(), query.batch, query.run)
    # Polled, since another process may store the decision. It holds no thread while it sleeps.
    while (left := deadline - time.monotonic()) > 0 and not await request.is_disconnected():
        if await run_in_threadpool(http_api.is_decided, *about, query.until):
            break
        await asyncio.sleep(min(_POLL, left))
    # The token may have been revoked during the wait.
    if query.wait and (refusal := await run_in_threadpool(_check_token, request)):
        return refusal
    return JSONResponse(await run_in_threadpool(http_api.report_decisions, *about), headers=_NOT_CACHED)


async def _get_events(request: Request) -> Response:
    query = _EventsQuery.model_validate(dict(request.query_params))
    deadline = time.monotonic() + query.wait
    while not (page := await run_in_threadpool(events.read_events, current(), query.after)).events:
        if (left := deadline - time.monotonic()) <= 0 or await request.is_disconnected():
            break
        await asyncio.sleep(min(_POLL, left))
    if query.wait and (refusal := await run_in_threadpool(_check_token, request)):
        return refusal
    return JSONResponse(
        {"events": page.events, "cursor": page.cursor, "more": page.waiting > 0}, headers=_NOT_CACHED
    )


async def _not_found(request: Request) -> Response:
    known = "POST /api/runs, POST /api/verdicts, GET /api/decisions, GET /api/events and POST /v1/traces"
    return _error(404, f"There is no such route. The API has {known}.")


def _route(path: str, method: str, handler: Handler) -> Route:
    return Route(path, partial(_answer, method=method, handler=handler), methods=_METHODS)


async def _answer(request: Request, method: str, handler: Handler) -> Response:
    """Return the handler's reply to a request with a valid token, or else the error."""
    if request.method != method:
        return _error(405, f"{request.url.path} takes {method}.", headers={"Allow": method})
    try:
        return await run_in_threadpool(_check_token, request) or await handler(request)
    except ValidationError as error:
        problems = [Problem(field=str(each["loc"][0]), message=each["msg"]) for each in error.errors()]
        return _error(400, f"The query is not valid: {problems[0].field}: {problems[0].message}.", problems)
    except InvalidRuns as error:
        return _error(400, error, error.problems)
    except NotFound as error:
        return _error(404, error)
    except http_api.UNAVAILABLE as error:
        return _error(503, error)
    except RedraftError as error:
        return _error(400, error)
    except ClientDisconnect:
        return _error(400, "The request was cut short. Send it again.")


def _check_token(request: Request) -> Response | None:
    """Return an error response unless the request has a valid token."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and tokens.find_token(current(), secret.strip()):
        return None
    if wait := _wrong_tokens.record_failure(request):
        message = f"Too many requests with a wrong token. Try again in {wait} s, with a right one."
        return _error(429, message, headers={"Retry-After": str(wait)})
    advice = "Send `Authorization: Bearer TOKEN`, with a token from Settings or `redraft token create NAME`."
    message = f"The token is missing, wrong, expired or revoked. {advice}"
    return _error(401, message, headers={"WWW-Authenticate": "Bearer"})


def _error(
    status: int, message: Any, problems: Sequence[Problem] = (), headers: Mapping[str, str] | None = None
) -> Response:
    body = {"error": str(message), "problems": [each.model_dump() for each in problems]}
    return JSONResponse(body, status, {**_NOT_CACHED, **(headers or {})})
