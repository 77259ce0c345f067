"""Identifies who makes each request, when sign-in is on, before it reaches a page, socket or route."""

import asyncio
import textwrap
from contextlib import suppress
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from redraft.errors import RedraftError
from redraft.records import content_id
from redraft.records.access import Person
from services.access import acting, sign_in_sessions, team, tokens
from services.access.acting import PersonLookup, SignedOut, acting_as
from services.workspace import current
from web import sign_in_pages

SESSION_HEADER = "x-redraft-session"
"""The header that tells Streamlit whose connection it is. One that a browser sends is dropped."""
_PUBLIC_PATHS = ("/_stcore/health",)
_RECHECK_SECONDS = 1.0
_POLICY_VIOLATION = 1008


class AuthMiddleware:
    """Middleware that, with sign-in on, turns away requests from anyone who is not signed in."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._with_cookie: dict[bool, ASGIApp] = {}
        if acting.is_sign_in_enforced():
            key = team.signing_key(current())
            # Cookies ignore ports, so two servers on one host need different names.
            cookie = f"redraft_{content_id(key)[:8]}"
            self._with_cookie = {
                tls: SessionMiddleware(
                    self._handle_browser, key, cookie, sign_in_sessions.SESSION_SECONDS, https_only=tls
                )
                for tls in (False, True)
            }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in _PUBLIC_PATHS:
            await self._app(scope, receive, send)
        elif not self._with_cookie:
            is_sign_in_page = scope["type"] == "http" and scope["path"] in sign_in_pages.PATHS
            await (sign_in_pages.sign_in_off_page() if is_sign_in_page else self._app)(scope, receive, send)
        elif scope["type"] == "http" and scope["path"].startswith(("/api/", "/v1/")):
            await self._handle_api(scope, receive, send)
        else:
            await self._with_cookie[_is_over_tls(scope)](scope, receive, send)

    async def _handle_api(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass on an API request as its token's holder.

        Cookies are ignored here. The API's routes check the token, and word the refusal.
        """
        secret = Headers(scope=scope).get("authorization", "").partition(" ")[2].strip()

        def find_token_holder() -> Person | None:
            token = tokens.find_token(current(), secret)
            return Person(name=token.name, role="admin") if token else None

        with acting_as(find_token_holder):
            await self._app(scope, receive, send)

    async def _handle_browser(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] in sign_in_pages.PATHS:
            await sign_in_pages.routes(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        session: str = connection.session.get("id", "")
        find = partial(sign_in_sessions.find_session_owner, current(), session)
        try:
            refusal: RedraftError | None = None if find() else SignedOut()
        except RedraftError:
            refusal = RedraftError("The team's file cannot be read. Its operator can run `redraft doctor`.")
        if refusal and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        elif refusal:
            await _refusal_response(connection, refusal)(scope, receive, send)
        else:
            if _wants_page(connection):
                connection.session["id"] = session  # Setting it renews the cookie.
                with suppress(RedraftError):  # A full disk must not keep readers out.
                    await run_in_threadpool(sign_in_sessions.extend_session, current(), session)
            with acting_as(find):
                await self._forward(scope, receive, send, session, find)

    async def _forward(
        self, scope: Scope, receive: Receive, send: Send, session: str, find: PersonLookup
    ) -> None:
        name = SESSION_HEADER.encode()
        headers = [*(each for each in scope["headers"] if each[0] != name), (name, session.encode())]
        # A copy, since Streamlit puts a session of its own into the scope.
        inner = {**scope, "headers": headers}
        if scope["type"] == "websocket":
            socket = _WatchedSocket(receive, send, find)
            await self._app(inner, socket.receive, socket.send)
        else:
            await self._app(inner, receive, send)


class _WatchedSocket:
    """A WebSocket that closes once its session has ended, even if the browser stays silent."""

    def __init__(self, receive: Receive, send: Send, find: PersonLookup) -> None:
        self._receive, self._send, self._find = receive, send, find
        self._closed = False

    async def receive(self) -> Message:
        waiting = asyncio.ensure_future(self._receive())
        try:
            while True:
                await asyncio.wait([waiting], timeout=_RECHECK_SECONDS)
                if waiting.done() and waiting.result()["type"] != "websocket.receive":
                    return waiting.result()
                if not self._is_signed_in():
                    await self.send({"type": "websocket.close", "code": _POLICY_VIOLATION})
                    return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
                if waiting.done():
                    return waiting.result()
        finally:
            waiting.cancel()

    async def send(self, message: Message) -> None:
        if not self._closed:
            self._closed = message["type"] == "websocket.close"
            await self._send(message)

    def _is_signed_in(self) -> bool:
        with suppress(RedraftError):
            return self._find() is not None
        return False


def _is_over_tls(scope: Scope) -> bool:
    # These headers need not be trusted: a false claim only makes the cookie stricter.
    headers = Headers(scope=scope)
    claims = (scope["scheme"], headers.get("x-forwarded-proto", ""), headers.get("origin", ""))
    return any(claim.startswith(("https", "wss")) for claim in claims)


def _wants_page(connection: HTTPConnection) -> bool:
    return connection.scope.get("method") == "GET" and "text/html" in connection.headers.get("accept", "")


def _refusal_response(connection: HTTPConnection, refusal: RedraftError) -> Response:
    signed_out = isinstance(refusal, SignedOut)
    status = 401 if signed_out else 503
    if _wants_page(connection):
        path, query = connection.scope["path"], connection.url.query
        return sign_in_pages.sign_in_page(
            status, None if signed_out else str(refusal), f"{path}?{query}" if query else path
        )
    if connection.headers.get("x-redraft") == "desk":
        return JSONResponse({"error": str(refusal)}, status)
    # An open page shows this in a narrow box that does not wrap.
    return PlainTextResponse(textwrap.fill(str(refusal), 40), status)
