"""The `rewriter-collect` command."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from data_collection.settings import Settings
from rewriter.console import positive_int, run_command
from rewriter.errors import require_extra
from rewriter.serving.running import add_server_options


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="rewriter-collect", description="Turn chat logs into training pairs, with colleagues or paid workers."
    )
    parser.set_defaults(run=_run)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, add_options in (
        ("add", "Make a task of each user turn that has history.", _add_options),
        ("serve", "Start the study, and print the workers' link and the owner's.", _serve_options),
        ("status", "Show progress, agreement and each worker's figures.", _status_options),
        ("export", "Write the agreed pairs, or every answer.", _export_options),
    ):
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument("study", help="a SQLite file such as study.db, or a postgresql:// URL")
        add_options(command)
    return run_command(parser, argv)


def _run(arguments: argparse.Namespace) -> int | None:
    require_extra("collect", "alembic", "fastapi", "psycopg", "sqlalchemy", "uvicorn")
    return import_module(f"data_collection.commands.{arguments.command}").run(arguments)


def _add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("logs", nargs="*", type=Path, help="OpenAI or ShareGPT JSON or JSON Lines, or CSV; - is stdin")
    add("--checks", type=Path, metavar="FILE", help="check tasks, to be mixed in unmarked")
    add("--sample", type=positive_int, metavar="N", help="only N turns: random ones, or the least confident")
    add("--least-confident", action="store_true", help="hand out first what the rewriter is least sure of")
    add("--model", help="the model for --least-confident (default: the bundled one)")
    add("--mask", action="store_true", help="replace e-mail addresses and phone numbers")


def _serve_options(parser: argparse.ArgumentParser) -> None:
    add_server_options(parser, port=8200)
    parser.add_argument("--model", help="the model for --suggestions (default: the bundled one)")
    parser.add_argument("--new-secret", action="store_true", help="replace the owner's link")
    stored = parser.add_argument_group("settings", "The study remembers these.")
    for name, meaning in (
        ("workers_per_task", "answers wanted for each task"),
        ("tasks_per_worker", "tasks before the completion code, checks included"),
        ("check_every", "one task in N is a check"),
        ("lease_seconds", "how long a task waits for its worker"),
    ):
        described = f"{meaning} (at first: {getattr(Settings, name)})"
        stored.add_argument(f"--{name.replace('_', '-')}", type=positive_int, metavar="N", help=described)
    instructions = stored.add_mutually_exclusive_group()
    instructions.add_argument("--instructions", metavar="TEXT", help="replaces the built-in instructions")
    instructions.add_argument("--instructions-file", type=Path, metavar="FILE", help="the same, from a file")
    stored.add_argument("--completion-code", metavar="CODE", help="shown at the end (at first: a random one)")
    stored.add_argument(
        "--access-code",
        metavar="CODE",
        help="part of the workers' link; a study that other machines can reach gets a random one",
    )
    stored.add_argument(
        "--suggestions",
        action=argparse.BooleanOptionalAction,
        help="show a model's rewrite, which biases the answers (at first: off)",
    )


def _status_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _export_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, help="a file, or with --split a folder (default: stdout)")
    add("--split", action="store_true", help="write train, dev and test files, which share no conversation")
    add("--every-answer", action="store_true", help="one row for each answer, not one pair for each task")
    add("--format", choices=("jsonl", "csv"), help="default: csv if the output ends in .csv, else jsonl")
