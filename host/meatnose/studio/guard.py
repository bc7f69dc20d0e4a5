"""Lets in only the person who started the studio.

Other users of this computer can reach a loopback port, and so can any web page in the browser.
Cookies are shared among all ports of a host, so the secret is part of the address instead.
"""

import secrets
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

LOOPBACK = "127.0.0.1"

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

_HEADERS = [
    # The browser itself then refuses to fetch from, or send to, anywhere else. Vue compiles its
    # templates in the page, which takes eval.
    (
        b"content-security-policy",
        b"default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
        b"frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    ),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]
_REFUSAL = b"Refused. Open the whole address that `meatnose studio` printed.\n"


class Guard:
    def __init__(self, application: Application, port: int) -> None:
        self.prefix = "/" + secrets.token_urlsafe(24)
        self.url = f"http://{LOOPBACK}:{port}{self.prefix}/"
        self._application = application
        self._hosts = {f"{name}:{port}".encode() for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        if scope["type"] == "lifespan" or self._admits(scope):
            await self._application(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            headers = [(b"content-type", b"text/plain")]
            await send({"type": "http.response.start", "status": 403, "headers": headers})
            await send({"type": "http.response.body", "body": _REFUSAL})

    def _admits(self, scope: Message) -> bool:
        headers = dict(scope["headers"])
        host = headers.get(b"host", b"")
        own_origin = b"http://" + host
        first_folder = "/".join(scope["path"].split("/")[:2])
        return (
            host in self._hosts
            and headers.get(b"origin", own_origin) == own_origin
            and secrets.compare_digest(first_folder.encode(errors="replace"), self.prefix.encode())
        )
