"""The desk's scripts, and the calls that they make. These routes are private to the desk."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from redraft.errors import RedraftError
from redraft.exchange.errors import MAX_BYTES
from redraft.records import Record
from redraft.validation_messages import field_problems
from services.access.acting import Forbidden, SignedOut
from services.desk import add_source, decide, download, items, recheck
from services.workspace import Workspace, current
from web.save_priority import SavePriority

Service = Callable[[Workspace, Any], Record]
Turn = Callable[[], AbstractAsyncContextManager[None]]

_MOST_BYTES = 16 * 1024 * 1024
# Named here, since Windows takes these from a registry that often has them wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}

SERVICES: dict[str, Service] = {
    "items": items.get_items,
    "leave": items.leave,
    "pair": items.compare_pair,
    "decisions": decide.decide,
    "recheck": recheck.recheck_text,
    "merge": recheck.merge,
    "fix": recheck.apply_fix,
    "source": add_source.add_source,
    "download": download.write_file,
}
"""The routes that take JSON, by name. `npm run types` makes the scripts' types from their annotations."""


def routes(folder: Path) -> list[BaseRoute]:
    turns = SavePriority()
    turn_of: dict[str, Turn] = {"items": turns.fetching, "decisions": turns.saving}
    return [
        *(_call(name, service, turn_of.get(name, nullcontext)) for name, service in SERVICES.items()),
        _post("document", _document, MAX_BYTES),
        _assets(folder / "assets"),
    ]


def request_model(service: Service) -> type[Record]:
    model: type[Record] = get_type_hints(service)["request"]
    return model


def response_model(service: Service) -> type[Record]:
    model: type[Record] = get_type_hints(service)["return"]
    return model


def _assets(folder: Path) -> Route:
    """Serve the scripts and styles that are in the folder at start-up. A request never builds a path."""
    files = {
        path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.suffix in _MEDIA_TYPES
    }

    # Not a FileResponse: its trips to the thread pool cost more than reading these small files.
    async def asset(request: Request) -> Response:
        if (path := files.get(request.path_params["name"])) is None:
            return Response(status_code=404)
        return Response(
            path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix], headers={"Cache-Control": "no-cache"}
        )

    return Route("/desk/assets/{name:path}", asset)


def _call(name: str, service: Service, turn: Turn) -> Route:
    model = request_model(service)
    return _post(name, lambda _, body: service(current(), model.model_validate_json(body)), _MOST_BYTES, turn)


def _document(request: Request, body: bytes) -> Record:
    query = request.query_params
    return add_source.read_source(body, query.get("name", ""), query.get("encoding"))


def _post(
    name: str,
    service: Callable[[Request, bytes], Record],
    most_bytes: int,
    turn: Turn = nullcontext,
) -> Route:
    def answer(request: Request, body: bytes) -> Response:
        try:
            result = service(request, body)
        except ValidationError as error:
            return _refusal(f"The request is not valid: {'; '.join(field_problems(error)[:5])}.", 400)
        except Forbidden as error:
            return _refusal(error, 401 if isinstance(error, SignedOut) else 403)
        except RedraftError as error:
            return _refusal(error, 400)
        return Response(result.model_dump_json(exclude_none=True), media_type="application/json")

    async def endpoint(request: Request) -> Response:
        # Another site's page cannot set a header without a preflight, which is never granted.
        if request.headers.get("x-redraft") != "desk":
            return _refusal("This route is for the desk.", 403)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > most_bytes:
                return _refusal(f"A request may have {most_bytes:,} bytes.", 413)
        async with turn():
            return await run_in_threadpool(answer, request, bytes(body))

    return Route(f"/desk/{name}", endpoint, methods=["POST"])


def _refusal(message: Any, status: int) -> Response:
    return JSONResponse({"error": str(message)}, status)
