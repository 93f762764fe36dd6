"""ASGI middleware that refuses a request before any work is spent on it."""

import asyncio
import hmac
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rewriter.serving.errors import error_response

BODY_SECONDS = 30
RETRY_SECONDS = 1


class Guard:
    """Passes on a request unless `refusal` gives a response. `open_paths` always pass."""

    def __init__(self, app: ASGIApp, open_paths: Collection[str] = ()) -> None:
        self.app = app
        self._paths = frozenset(open_paths)
        self._folders = tuple(path for path in open_paths if path.endswith("/") and path != "/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in self._paths or scope["path"].startswith(self._folders):
            await self.app(scope, receive, send)
        else:
            await (self.refusal(Headers(scope=scope)) or self.admit)(scope, receive, send)

    def refusal(self, headers: Headers) -> Response | None:
        raise NotImplementedError

    async def admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.app(scope, receive, send)


class ApiKey(Guard):
    def __init__(self, app: ASGIApp, key: str, open_paths: Collection[str]) -> None:
        super().__init__(app, open_paths)
        self._key = key.encode()

    def refusal(self, headers: Headers) -> Response | None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode("latin-1"), self._key):
            return None
        detail = "The API key is missing or wrong. Send the header Authorization: Bearer KEY."
        return error_response(401, detail, {"WWW-Authenticate": "Bearer"})


class Overload(Guard):
    """Counts a request from its headers to the end of its reply, so the limit also bounds the bodies held."""

    def __init__(self, app: ASGIApp, max_requests: int, open_paths: Collection[str]) -> None:
        super().__init__(app, open_paths)
        self._free = max_requests

    def refusal(self, headers: Headers) -> Response | None:
        return None if self._free else overloaded()

    async def admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._free -= 1
        try:
            await self.app(scope, receive, send)
        finally:
            self._free += 1


def overloaded() -> Response:
    return error_response(503, "The server is busy. Try again shortly.", {"Retry-After": str(RETRY_SECONDS)})


class BodyLimit(Guard):
    """Unlike Starlette's own, it states the limit in a JSON error, and gives up on a body that stalls."""

    def __init__(self, app: ASGIApp, max_bytes: int) -> None:
        super().__init__(app)
        self._max_bytes = max_bytes
        self._detail = f"The body is over {max_bytes:,} bytes. Send less in one request."

    def refusal(self, headers: Headers) -> Response | None:
        length = headers.get("content-length", "")
        return error_response(413, self._detail) if length.isdecimal() and int(length) > self._max_bytes else None

    async def admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0
        deadline: float | None = asyncio.get_running_loop().time() + BODY_SECONDS

        async def receive_within_limit() -> Message:
            nonlocal size, deadline
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                detail = f"The body took over {BODY_SECONDS} seconds to arrive. Send it again."
                raise HTTPException(408, detail, {"Connection": "close"}) from None
            size += len(message.get("body", b""))
            if size > self._max_bytes:
                raise HTTPException(413, self._detail)
            if not message.get("more_body"):
                deadline = None  # a streamed reply goes on listening, for a disconnect
            return message

        await self.app(scope, receive_within_limit, send)


class KnownHost(Guard):
    """Stops a web page from reaching a loopback server by pointing its own domain at 127.0.0.1."""

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        super().__init__(app)
        self._names = {_host_name(name) for name in ("localhost", "127.0.0.1", "[::1]", *names)}

    def refusal(self, headers: Headers) -> Response | None:
        if _host_name(headers.get("host", "localhost")) in self._names:
            return None
        detail = "This server does not answer to that host name. Behind a proxy, start it with --allow-host NAME."
        return error_response(421, detail)


def _host_name(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return (name if colon and port.isdecimal() else host).lower()
