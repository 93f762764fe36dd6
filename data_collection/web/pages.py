"""Serve the pages, with headers that keep a study's text and secrets where they are."""

from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

STATIC = Path(__file__).with_name("static")
MECHANICAL_TURK = "https://*.mturk.com"


def page(name: str, partner: str = "") -> Response:
    """Only our own scripts run. `partner` is the one site that may frame the page and receive its forms."""
    policy = (
        "default-src 'self'; img-src data:; base-uri 'none'; "
        f"form-action 'self' {partner}; frame-ancestors 'self' {partner}"
    )
    html = (Path(__file__).with_name("html") / name).read_bytes()
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})


class PrivateHeaders:
    """No cache keeps a conversation, and no other site learns a link."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Cache-Control"] = "no-store"
                headers["Referrer-Policy"] = "no-referrer"
                headers["X-Content-Type-Options"] = "nosniff"
            await send(message)

        await self.app(scope, receive, send_with_headers)
