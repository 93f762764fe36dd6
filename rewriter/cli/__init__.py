"""The `rewriter` command. Each subcommand imports what is heavy only when it runs."""

import argparse
from collections.abc import Sequence

from rewriter.cli import batch, evaluate, rewrite, serve, train
from rewriter.console import run_command


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="rewriter", description="Rewrite a chat's latest turn so that it stands alone."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (rewrite, batch, serve, train, evaluate):
        command.add_parser(commands)
    return run_command(parser, argv)
