"""Tells a browser that opens the Overview to fetch the charts' script while Streamlit starts."""

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from components.charts.lazy_scripts import list_scripts


class PreloadMiddleware:
    """Middleware that adds a `Link` header to the Overview's page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_links(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 200:
                for path in list_scripts("PlotlyChart"):
                    MutableHeaders(scope=message).append("Link", f"<./{path}>; rel=modulepreload")
            await send(message)

        await self._app(scope, receive, send_with_links if scope.get("path") == "/" else send)
