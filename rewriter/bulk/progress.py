"""Tell the user how a run is going, on stderr."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from rewriter.bulk.chunks import Position, count_lines, is_parquet
from rewriter.bulk.job import Outcome


class Progress:
    def __init__(self, source: Path, start: Position, show_bar: bool) -> None:
        self._unit = "row" if is_parquet(source) else "line"
        self._name = "stdin" if str(source) == "-" else str(source)
        self._started = time.monotonic()
        self.rows, self.bad = start.rows, 0
        if start.rows:
            print(f"Resuming after {self._unit} {start.line:,}.", file=sys.stderr)
        total = count_lines(source) if show_bar else None
        self._bar = tqdm(total=total, initial=start.line, unit=f" {self._unit}s", leave=False, disable=not show_bar)

    def advance(self, outcome: Outcome) -> None:
        self.report(outcome.problems)
        self.rows = outcome.end.rows
        self._bar.update(outcome.end.line - self._bar.n)

    def report(self, problems: Iterable[tuple[int, str]]) -> None:
        for number, problem in problems:
            self.bad += 1
            self._bar.write(f"{self._name}, {self._unit} {number}: {problem}", file=sys.stderr)

    def close(self) -> None:
        self._bar.close()

    def summary(self) -> str:
        wrote = f"Wrote {self.rows - self.bad:,} of {self.rows:,} rows in {time.monotonic() - self._started:.1f} s."
        return f"{wrote} The others are named above." if self.bad else wrote
