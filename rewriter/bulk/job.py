"""What a worker does with a chunk, wherever it runs."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from rewriter.api import Rewriter
from rewriter.bulk.chunks import Chunk, Position
from rewriter.bulk.columns import check_unused, result_columns
from rewriter.errors import InputError, RewriterError
from rewriter.pair_files import read_turn
from rewriter.records import Record


@dataclass(frozen=True)
class Job:
    """Small and picklable, so that it can be sent to where the model is loaded."""

    load: Callable[[], Rewriter]
    field: str
    strict_unicode: bool = False  # JSON can hold half of a surrogate pair; Parquet cannot


class Outcome(NamedTuple):
    lines: bytes  # the good rows, as JSON Lines
    problems: list[tuple[int, str]]  # the line number of each bad row, and what is wrong with it
    end: Position


class Worker:
    def __init__(self, job: Job) -> None:
        self._job, self._rewriter = job, job.load()

    def rewrite(self, chunk: Chunk) -> Outcome:
        lines, problems = [], []
        for record in chunk.records:
            try:
                lines.append(self._rewrite_row(record))
            except RewriterError as error:
                problems.append((record.line, str(error)))
            except Exception as error:  # or one row would stop every attempt to resume
                problems.append((record.line, f"the rewriter failed on it ({type(error).__name__}: {error})."))
        return Outcome(b"".join(lines), problems, chunk.end)

    def _rewrite_row(self, record: Record) -> bytes:
        if record.problem:
            raise InputError(record.problem)
        turn = read_turn(record.fields)
        added = result_columns(self._rewriter.rewrite(*turn), self._job.field)
        check_unused(added, record.fields, option="--field")
        line = json.dumps(record.fields | added, ensure_ascii=False, default=_as_text) + "\n"
        try:
            return line.encode(errors="strict" if self._job.strict_unicode else "backslashreplace")
        except UnicodeEncodeError:
            raise InputError("half of a surrogate pair, which Parquet cannot hold. Write JSON Lines instead.") from None


def _as_text(value: Any) -> str:
    """For the types that Parquet has and JSON lacks."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
