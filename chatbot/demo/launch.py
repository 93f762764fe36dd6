"""Put the page together and serve it, with every link to the outside turned off."""

import os
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Collection
from pathlib import Path

import gradio as gr
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chatbot.demo.chat_tab import MAX_UPLOAD_BYTES, add_chat_tab
from chatbot.demo.rewriter_tab import add_rewriter_tab
from chatbot.demo.visit import Demo
from rewriter.serving.guards import KnownHost
from rewriter.serving.running import is_loopback, url_of

_TITLE = "Utterance rewriter"
_INTRODUCTION = f"<h1>{_TITLE}</h1><p>Each follow-up is rewritten to stand alone before the documents are searched.</p>"
# Gradio's own scripts are inline and use eval. What matters here is that no other host is named.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
_MOST_VISITS = 1000


def run_demo(demo: Demo, listener: socket.socket, allowed_hosts: Collection[str], open_browser: bool) -> None:
    """Serve at the listener's address until Ctrl-C or SIGTERM."""
    url, port = url_of(listener), listener.getsockname()[1]
    address = url.removeprefix("http://")
    middleware = [Middleware(_ContentPolicy)]
    if is_loopback(listener):
        middleware.append(Middleware(KnownHost, [address, *allowed_hosts]))
    with tempfile.TemporaryDirectory(prefix="rewriter-demo-") as uploads:
        os.environ["GRADIO_TEMP_DIR"] = uploads  # private to this user, and gone at the end
        page = build_page(demo)
        listener.close()  # Gradio opens its own
        page.launch(
            server_name=address.rpartition(":")[0],
            server_port=port,
            inbrowser=open_browser,
            share=False,
            ssr_mode=False,
            mcp_server=False,
            run_history=False,
            enable_monitoring=False,
            footer_links=[],
            quiet=True,
            prevent_thread_lock=True,
            max_file_size=MAX_UPLOAD_BYTES,
            state_session_capacity=_MOST_VISITS,
            theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]),
            css_paths=Path(__file__).with_name("style.css"),
            app_kwargs={"middleware": middleware},
        )
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        print(f"The demo is at {url} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        while not stop.wait(0.5):  # on Windows an endless wait would not hear Ctrl-C
            pass
        page.close(verbose=False)


def build_page(demo: Demo) -> gr.Blocks:
    with gr.Blocks(title=_TITLE, fill_width=True, analytics_enabled=False) as page:
        gr.HTML(_INTRODUCTION)
        with gr.Tab("Chat"):
            add_chat_tab(demo)
        with gr.Tab("Rewriter alone"):
            add_rewriter_tab(demo)
    return page


class _ContentPolicy:
    """Has the browser itself refuse anything from another host."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", _POLICY)
            await send(message)

        await self._app(scope, receive, send_with_policy)
