"""Serves the pages for signing in and out. They are plain HTML, since Streamlit itself needs sign-in."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

from jinja2 import Environment, FileSystemLoader
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route, Router

from redraft.errors import RedraftError
from services.access import sign_in_sessions
from services.workspace import current
from web.throttle import Throttle

PATHS = ("/sign-in", "/sign-out")
_MOST_BYTES = 8192
_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
_wrong_links = Throttle()


def sign_in_page(status: int = 200, problem: str | None = None, then: str = "/") -> Response:
    return _page("in", status, problem=problem, then=then)


def sign_in_off_page() -> Response:
    return _page("off")


def _page(kind: str, status: int = 200, **fields: object) -> Response:
    html = _TEMPLATES.get_template("sign_in.html").render(kind=kind, **fields)
    return HTMLResponse(html, status, {"Cache-Control": "no-store"})


async def _sign_in(request: Request) -> Response:
    # Only a press of the button uses up a link, so a chat app's preview cannot.
    if request.method != "POST":
        return sign_in_page()
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MOST_BYTES:
            return sign_in_page(413, "That is too long to be an invitation link.")
    fields = dict(parse_qsl(body.decode(errors="replace")))
    then = fields.get("then", "")
    if not re.fullmatch(r"/(?![/\\])[!-~]*", then):
        then = "/"
    try:
        session = await run_in_threadpool(sign_in_sessions.sign_in, current(), fields.get("link", ""))
        await run_in_threadpool(sign_in_sessions.sign_out, current(), request.session.get("id", ""))
    except RedraftError as error:
        if wait := _wrong_links.record_failure(request):
            return sign_in_page(
                429, f"Too many wrong links have been tried. Try again in {wait} seconds.", then
            )
        return sign_in_page(401, str(error), then)
    request.session["id"] = session
    return RedirectResponse(then, 303)


async def _sign_out(request: Request) -> Response:
    session = request.session.get("id", "")
    try:
        if request.method != "POST":
            who = sign_in_sessions.find_session_owner(current(), session)
            return _page("out", name=who.name) if who else RedirectResponse("/sign-in", 303)
        await run_in_threadpool(sign_in_sessions.sign_out, current(), session)
    except RedraftError as error:
        return _page("out", 503, problem=str(error))
    request.session.clear()
    return RedirectResponse("/sign-in", 303)


routes = Router(
    [
        Route(path, page, methods=["GET", "POST"])
        for path, page in zip(PATHS, (_sign_in, _sign_out), strict=True)
    ]
)


async def _confirm_signed_in(_: Request) -> Response:
    return Response(status_code=204)


SIGNED_IN_ROUTE = Route("/signed-in", _confirm_signed_in)
"""A route that needs sign-in, so that an open page can ask whether its person is still signed in."""
