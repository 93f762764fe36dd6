"""Listen on a port and run an app until a signal stops it."""

import argparse
import ipaddress
import os
import signal
import socket
import sys
from collections.abc import Collection
from typing import Any

from rewriter.errors import InputError, RewriterError

KEY_VARIABLE = "REWRITER_API_KEY"
SHUTDOWN_SECONDS = 60


def add_server_options(parser: argparse.ArgumentParser, port: int) -> None:
    """Adds `host`, `port` and `allow_host`."""
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: this machine only)")
    parser.add_argument("--port", type=_port, default=port, help=f"0 picks a free one (default: {port})")
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="host name under which a proxy on this machine forwards requests; may be repeated",
    )


def read_api_key(variable: str) -> str | None:
    """The key in an environment variable. An empty one is an error, lest a missing secret open the server."""
    if variable not in os.environ:
        return None
    key = os.environ[variable].strip()
    if not (key and key.isascii() and key.isprintable()):
        raise InputError(f"{variable} is empty or not printable ASCII. Set it to the key, or unset it.")
    return key


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        raise RewriterError(f"Cannot listen on {host}, port {port} ({error}). Change --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run_server(app: Any, listener: socket.socket, allowed_hosts: Collection[str] = ()) -> None:
    """Print the address and serve. SIGTERM and Ctrl-C finish the requests in flight, and then it returns.

    There is no access log, since an address can hold a user's text or a token.
    """
    import uvicorn

    from rewriter.serving.guards import KnownHost

    url = url_of(listener)
    if is_loopback(listener):
        app = KnownHost(app, [url.removeprefix("http://"), *allowed_hosts])
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=75,  # longer than proxies and clients keep theirs, so that they close first
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    # After a clean stop uvicorn raises the signal again, which would otherwise kill the process.
    signal.signal(signal.SIGTERM, server.handle_exit)
    print(f"Listening on {url}", file=sys.stderr, flush=True)
    server.run([listener])


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
