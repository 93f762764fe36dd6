"""How many turns `batch` and `serve` rewrite at once."""

import argparse

from rewriter.api import available_cores
from rewriter.console import positive_int

_WAITING_WORKERS = 16


def add_workers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=positive_int,
        metavar="N",
        help=f"turns rewritten at once (default: one a core, and at least {_WAITING_WORKERS} with a fallback)",
    )


def count_workers(arguments: argparse.Namespace) -> int:
    """A worker that waits for an endpoint leaves its core idle, so a fallback needs more of them."""
    return arguments.workers or max(available_cores(), _WAITING_WORKERS if arguments.fallback_url else 1)
