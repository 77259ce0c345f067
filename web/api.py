"""Serves the HTTP API. Its routes are public, and must keep working: see docs/api.md."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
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
from services.importing import http_api
from services.importing.http_api import InvalidRuns, NotFound, Problem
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


def routes() -> list[BaseRoute]:
    return [
        _route("/api/runs", "POST", _add_runs),
        _route("/api/decisions", "GET", _get_decisions),
        # Without this, a mistyped address would get the app's page, with status 200.
        Route("/api/{rest:path}", _not_found, methods=_METHODS),
    ]


async def _add_runs(request: Request) -> Response:
    query, body = _RunsQuery.model_validate(dict(request.query_params)), bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            return _error(413, f"A request may have {MAX_BODY >> 20} MB. Send fewer runs at a time.")
    stored = await run_in_threadpool(
        lambda: http_api.add_runs(current(), _parse_body(body), query.batch, query.overrule)
    )
    return JSONResponse(stored.model_dump(), headers=_NOT_CACHED)


def _parse_body(body: bytearray) -> list[object]:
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


async def _not_found(request: Request) -> Response:
    return _error(404, "There is no such route. The API has POST /api/runs and GET /api/decisions.")


def _route(path: str, method: str, handler: Handler) -> Route:
    async def endpoint(request: Request) -> Response:
        if request.method != method:
            return _error(405, f"{path} takes {method}.", headers={"Allow": method})
        try:
            return await run_in_threadpool(_check_token, request) or await handler(request)
        except ValidationError as error:
            problems = [Problem(field=str(each["loc"][0]), message=each["msg"]) for each in error.errors()]
            return _error(
                400, f"The query is not valid: {problems[0].field}: {problems[0].message}.", problems
            )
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

    return Route(path, endpoint, methods=_METHODS)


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
