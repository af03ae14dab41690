"""Keeps other web sites, and requests that are too large, away from the local server."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, so that a forwarded port works. A name that an attacker points at 127.0.0.1 does not.
_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """ASGI middleware that checks a request's Host, Origin and size.

    `max_bytes` is the limit for a body, and `max_bytes_by_path` holds the exceptions.
    """

    def __init__(self, app: ASGIApp, max_bytes: int, max_bytes_by_path: dict[str, int]) -> None:
        self._app = app
        self._max_bytes = max_bytes
        self._max_bytes_by_path = max_bytes_by_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        limit = self._max_bytes_by_path.get(scope["path"], self._max_bytes)
        received = 0

        async def receive_within_limit() -> Message:
            # A chunked body declares no length, so it is counted as it comes.
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise _too_large(limit)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), limit)
        app = (
            JSONResponse({"detail": refusal.detail}, refusal.status_code) if refusal else self._app
        )
        await app(scope, receive_within_limit, send_with_headers)


def _refusal(headers: Headers, limit: int) -> HTTPException | None:
    host = headers.get("host", "")
    if not _LOOPBACK_HOST.fullmatch(host):
        return HTTPException(403, "the Host header must be localhost, 127.0.0.1 or [::1]")
    if headers.get("origin") not in (None, f"http://{host}"):
        return HTTPException(403, "pages from another origin may not use this server")
    if int(headers.get("content-length", 0)) > limit:
        return _too_large(limit)
    return None


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"the request is over the limit of {limit:,} bytes")
