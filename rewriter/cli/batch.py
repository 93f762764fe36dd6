"""`rewriter batch`: rewrite every row of a file."""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import Any

from rewriter.bulk.columns import FIELD
from rewriter.cli.options import add_model_options, load_rewriter
from rewriter.cli.workers import add_workers_option, count_workers
from rewriter.errors import InputError

SOME_ROWS_BAD = 3


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "batch",
        help="rewrite every row of a pair file or chat log",
        description="Add the rewrite to every row, in order, on every core. After a kill, the same command "
        f"resumes. Bad rows are named and left out, and the exit status is then {SOME_ROWS_BAD}.",
    )
    parser.add_argument(
        "input",
        nargs="?",
        type=Path,
        help="JSON Lines, CSV, TSV or Parquet with 'history' and 'utterance', or 'messages' (default: stdin)",
    )
    parser.add_argument("-o", "--output", type=Path, default="-", help="a .jsonl or .parquet file (default: stdout)")
    parser.add_argument("--field", default=FIELD, metavar="NAME", help="the key of the rewrite (default: %(default)s)")
    parser.add_argument("--restart", action="store_true", help="discard an unfinished run instead of resuming it")
    parser.add_argument(
        "--ray",
        metavar="ADDRESS",
        help="run on Ray Data: 'auto' or HOST:PORT for this node's cluster, 'local' for a new one on this machine",
    )
    add_workers_option(parser)
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from rewriter.bulk.chunks import is_parquet, is_stream
    from rewriter.bulk.cluster import rewrite_on_ray
    from rewriter.bulk.job import Job
    from rewriter.bulk.local import rewrite_locally
    from rewriter.bulk.run import check_paths, write_file, write_stream

    if arguments.input is None and sys.stdin.isatty():
        raise InputError("There is no input. Give a file, or pipe JSON Lines in.")
    source, target = arguments.input or Path("-"), arguments.output
    if arguments.ray and is_stream(source):
        raise InputError("--ray cannot read a pipe. Give a file.")
    check_paths(source, target)
    if arguments.model and Path(arguments.model).is_dir():
        arguments.model = str(Path(arguments.model).resolve())  # a Ray worker has another working folder
    settings = _settings(arguments)
    job = Job(partial(load_rewriter, arguments, threads=1), arguments.field, strict_unicode=is_parquet(target))
    if arguments.ray:
        job.load()  # so that a bad option is reported here, plainly
        outcomes = partial(rewrite_on_ray, job, source, workers=arguments.workers, address=arguments.ray)
    else:
        outcomes = partial(rewrite_locally, job, source, workers=count_workers(arguments))
    if is_stream(target):
        progress = write_stream(outcomes, source, target)
    else:
        progress = write_file(outcomes, source, target, arguments.field, settings, arguments.restart)
    print(progress.summary(), file=sys.stderr)
    return SOME_ROWS_BAD if progress.bad else 0


def _settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """What a resumed run must share with the first. The fallback's URL may move, and may hold a secret."""
    from rewriter.bulk.fingerprint import model_fingerprint

    return {
        "model": model_fingerprint(arguments.model),
        "--threshold": arguments.threshold,
        "--fallback-model": arguments.fallback_model,
        "--fallback-below": arguments.fallback_below,
    }
