"""`rewriter serve`: the HTTP service."""

import argparse
import sys
from typing import Any

from rewriter.cli.options import add_model_options, load_rewriter
from rewriter.cli.workers import add_workers_option, count_workers
from rewriter.console import positive_int
from rewriter.errors import require_extra
from rewriter.serving.limits import MAX_BATCH, MAX_BODY_BYTES, MAX_REQUESTS
from rewriter.serving.running import KEY_VARIABLE, add_server_options, is_loopback, listen, read_api_key, run_server


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "serve",
        help="rewrite over HTTP",
        description=f"Serve POST /v1/rewrite; /docs describes the API. Set {KEY_VARIABLE} to require a key.",
    )
    add_server_options(parser, port=8000)
    add_workers_option(parser)
    limits = parser.add_argument_group("limits")
    for option, default, meaning in (
        ("--max-body-bytes", MAX_BODY_BYTES, "size of a request's body"),
        ("--max-batch", MAX_BATCH, "turns in one batch request"),
        ("--max-requests", MAX_REQUESTS, "requests in progress; more get 503"),
    ):
        limits.add_argument(
            option, type=positive_int, default=default, metavar="N", help=f"{meaning} (default: {default:,})"
        )
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    require_extra("serve", "fastapi", "fastapi_offline", "prometheus_client", "uvicorn")
    from rewriter.serving.app import create_rewrite_app

    api_key = read_api_key(KEY_VARIABLE)
    app = create_rewrite_app(
        load_rewriter(arguments, threads=1),
        workers=count_workers(arguments),
        api_key=api_key,
        max_body_bytes=arguments.max_body_bytes,
        max_batch=arguments.max_batch,
        max_requests=arguments.max_requests,
    )
    with listen(arguments.host, arguments.port) as listener:
        if not (api_key or is_loopback(listener)):
            print(f"Anyone on the network can use this server. Set {KEY_VARIABLE} to require a key.", file=sys.stderr)
        run_server(app, listener, arguments.allow_host)
