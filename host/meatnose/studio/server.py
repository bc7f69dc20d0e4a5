"""Serves the studio on a free loopback port."""

import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from nicegui import app, ui

from meatnose.studio.documents import add_documents
from meatnose.studio.guard import LOOPBACK, Guard
from meatnose.studio.state.studio import Studio
from meatnose.studio.views.frame import show_studio
from meatnose.studio.words import Words, choose_language

_STATIC = Path(__file__).parent / "static"
# A laptop that is busy training may leave a page unanswered for a while.
_RECONNECT_PATIENCE_S = 30
# A page that has missed more than these reloads itself, which loses nothing.
_KEPT_MESSAGES = 50
_SHUTDOWN_PATIENCE_S = 2


def serve(studio: Studio, announce: Callable[[str], None]) -> None:
    """Run until Ctrl-C. `announce` is given the secret address as soon as it can be opened."""
    style = (_STATIC / "studio.css").read_text("utf-8")

    def page(request: Request, view: str = "", language: str = "") -> None:
        preferred = request.headers.get("accept-language", "")
        ui.add_head_html(f"<style>{style}</style>")
        show_studio(studio, Words(choose_language(language, preferred)), view)

    ui.page("/")(page)
    add_documents(app, studio)
    with socket.create_server((LOOPBACK, 0)) as listener:
        root = FastAPI(openapi_url=None)
        guard = Guard(root, listener.getsockname()[1])
        ui.run_with(
            root,
            mount_path=guard.prefix,
            title="meatnose studio",
            favicon=(_STATIC / "icon.svg").read_text("utf-8"),
            reconnect_timeout=_RECONNECT_PATIENCE_S,
            message_history_length=_KEPT_MESSAGES,
            binding_refresh_interval=None,
            gzip_middleware_factory=None,
            tailwind=False,
            show_welcome_message=False,
        )
        app.on_startup(lambda: announce(guard.url))
        # The data set is read while the browser is still opening.
        app.on_startup(studio.contents)
        config = uvicorn.Config(
            guard,
            ws="wsproto",
            log_level="warning",
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_PATIENCE_S,
        )
        uvicorn.Server(config).run([listener])
