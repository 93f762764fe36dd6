"""Take a job's outcomes to a stream or to a file."""

import sys
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from rewriter.bulk.chunks import Position, is_parquet, is_stream
from rewriter.bulk.draft import open_draft
from rewriter.bulk.job import Outcome
from rewriter.bulk.progress import Progress
from rewriter.errors import InputError, require_extra

Outcomes = Callable[[Position], Generator[Outcome, None, None]]  # those after a position, in order
_OTHER_FORMATS = (".csv", ".tsv", ".xlsx", ".gz", ".zip")


def check_paths(source: Path, target: Path) -> None:
    """Before any work is done."""
    if target.is_dir():
        raise InputError(f"{target} is a folder. Give the name of a file.")
    if target.suffix.lower() in _OTHER_FORMATS:
        raise InputError(
            f"The output is JSON Lines or Parquet, not {target.suffix}. End its name in .jsonl or .parquet."
        )
    if is_parquet(target):
        require_extra("parquet", "pyarrow")
    if is_stream(source):
        return
    source.stat()
    if not is_stream(target) and (
        (target.exists() and target.samefile(source)) or target.resolve().is_relative_to(source.resolve())
    ):
        raise InputError(f"The output would change the input {source}. Write it somewhere else.")


def write_stream(outcomes: Outcomes, source: Path, target: Path) -> Progress:
    is_stdout = str(target) == "-"
    with open(sys.stdout.fileno() if is_stdout else target, "wb", closefd=not is_stdout) as file:
        progress = Progress(source, Position(), show_bar=sys.stderr.isatty() and not file.isatty())
        with closing(progress), closing(outcomes(Position())) as running:
            for outcome in running:
                file.write(outcome.lines)
                file.flush()
                progress.advance(outcome)
    return progress


def write_file(
    outcomes: Outcomes, source: Path, target: Path, field: str, settings: Mapping[str, Any], restart: bool
) -> Progress:
    with open_draft(target.resolve(), {**settings, "--field": field}, restart) as draft:
        progress = Progress(source, draft.position, show_bar=sys.stderr.isatty())
        with closing(progress), closing(outcomes(draft.position)) as running:
            progress.report(draft.problems())
            for outcome in running:
                draft.write(outcome)
                progress.advance(outcome)
        if progress.bad and progress.bad == progress.rows:
            draft.discard()
            raise InputError(f"No row could be rewritten, so {target} was not written. The causes are above.")
        convert = None
        if is_parquet(target):
            from rewriter.bulk.parquet import write_parquet

            convert = partial(write_parquet, field=field, parquet_source=source if is_parquet(source) else None)
        draft.publish(target.resolve(), convert)
    return progress
