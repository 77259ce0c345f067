"""Keeps other web sites out of the server, and other machines too while sign-in is off."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from services.access import acting
from web.sign_in_required import is_loopback

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")

# Streamlit runs components from blob: addresses and has inline scripts and styles. Nothing may be
# fetched from, or sent to, anywhere else, whatever a draft contains.
POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
    "worker-src 'self' blob:; object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
)


def _is_remote(scope: Scope, headers: Headers) -> bool:
    # No browser speaks HTTP/1.0, but an nginx that was told to add no headers does.
    proxied = scope.get("http_version") == "1.0" or any(name.startswith(_PROXY_HEADERS) for name in headers)
    # The address that was really reached, since another server may have been told to run this app.
    reached = scope.get("server") or (None,)
    named = urlsplit(f"//{headers.get('host', '')}").hostname
    return proxied or not is_loopback(reached[0]) or not is_loopback(named)


def _refusal_reason(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    try:
        if not acting.is_sign_in_enforced() and _is_remote(scope, headers):
            return (
                "With sign-in off, Redraft answers only at 127.0.0.1 or localhost, and through no proxy. "
                "Run `redraft invite NAME --role admin`, then `redraft serve --sign-in`."
            )
        # Refused here, since Streamlit would look up this machine's public address to compare it.
        if "origin" in headers and urlsplit(headers["origin"]).netloc != host:
            return "Redraft does not answer requests from other sites."
    except ValueError:
        return "The Host or Origin header is malformed."
    return None


class OriginMiddleware:
    """Middleware that checks each request's host and origin, and adds security headers.

    Streamlit's own host check covers only its WebSocket.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        refusal = None if scope["type"] == "lifespan" else _refusal_reason(scope)
        if refusal is None:
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, status_code=403)(scope, receive, send)
