"""Write outcomes to a file so that a killed run resumes where its last checkpoint was."""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from rewriter.bulk.chunks import Position
from rewriter.bulk.job import Outcome
from rewriter.errors import InputError

FORMAT_VERSION = 1
_CHECKPOINT_SECONDS = 0.5
_ROWS, _PROBLEMS, _CONVERTED = "rows.jsonl", "problems.jsonl", "converted"
_PROGRESS, _NEXT_PROGRESS, _LOCK = "progress.json", "progress.next", "lock"
_FILES = {_ROWS, _PROBLEMS, _CONVERTED, _PROGRESS, _NEXT_PROGRESS, _LOCK}


class Draft:
    """The work so far, in a folder beside the output. The output itself changes only when the run is whole."""

    def __init__(self, folder: Path, files: tuple[BinaryIO, BinaryIO], settings: Mapping[str, Any]) -> None:
        self._folder, self._files, self._settings = folder, files, settings
        self.position, sizes = self._read_progress()
        for file, size in zip(files, sizes, strict=True):
            if file.seek(0, os.SEEK_END) < size:
                raise self._unusable("is missing some of its rows")
            file.truncate(size)  # what came after the checkpoint is done again
            file.seek(size)
        self._saved_at = -_CHECKPOINT_SECONDS

    @property
    def rows(self) -> Path:
        return self._folder / _ROWS

    def problems(self) -> Iterator[tuple[int, str]]:
        """Those saved so far."""
        with (self._folder / _PROBLEMS).open("rb") as file:
            yield from map(json.loads, file)

    def write(self, outcome: Outcome) -> None:
        rows, problems = self._files
        rows.write(outcome.lines)
        problems.writelines(json.dumps(problem).encode() + b"\n" for problem in outcome.problems)
        self.position = outcome.end
        if time.monotonic() - self._saved_at >= _CHECKPOINT_SECONDS:
            self.save()

    def save(self) -> None:
        """The rows reach the disk before the record that counts them."""
        for file in self._files:
            _sync(file)
        progress = {
            "format_version": FORMAT_VERSION,
            "settings": self._settings,
            "position": self.position,
            "sizes": [file.tell() for file in self._files],
        }
        with (self._folder / _NEXT_PROGRESS).open("wb") as file:
            file.write(json.dumps(progress).encode())
            _sync(file)
        (self._folder / _NEXT_PROGRESS).replace(self._folder / _PROGRESS)
        self._saved_at = time.monotonic()

    def publish(self, target: Path, convert: Callable[["Draft", Path], None] | None = None) -> None:
        self.save()
        finished = self.rows
        if convert:
            finished = self._folder / _CONVERTED
            convert(self, finished)
        if target.exists():
            shutil.copymode(target, finished)
        for file in self._files:
            file.close()
        finished.replace(target)
        self.discard()

    def discard(self) -> None:
        (self._folder / _PROGRESS).unlink(missing_ok=True)

    def _read_progress(self) -> tuple[Position, list[int]]:
        if not (self._folder / _PROGRESS).exists():
            return Position(), [0, 0]
        try:
            progress = json.loads((self._folder / _PROGRESS).read_bytes())
            if progress["format_version"] != FORMAT_VERSION:
                raise self._unusable("is from another release")
            for name, value in self._settings.items():
                if progress["settings"][name] != value:
                    raise self._unusable(f"was made with another {name}")
            return Position(*progress["position"]), progress["sizes"]
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            raise self._unusable("is damaged") from None

    def _unusable(self, reason: str) -> InputError:
        return InputError(f"The unfinished run in {self._folder} {reason}. Add --restart to begin again.")


def draft_folder(target: Path) -> Path:
    return target.with_name(f"{target.name}.partial")


@contextmanager
def open_draft(target: Path, settings: Mapping[str, Any], restart: bool) -> Iterator[Draft]:
    """`settings` is all that the results depend on, besides the input."""
    if not target.parent.is_dir():
        raise InputError(f"The folder {target.parent} does not exist. Create it or choose another path.")
    folder = draft_folder(target)
    if folder.exists() and (not folder.is_dir() or {path.name for path in folder.iterdir()} - _FILES):
        raise InputError(f"{folder} is in the way of this run's draft. Move it, or choose another output.")
    folder.mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing {target}. Wait for it, or choose another output.") from None
    try:
        if restart or not (folder / _ROWS).exists():  # no rows: killed just after they were published
            (folder / _PROGRESS).unlink(missing_ok=True)
        with (folder / _ROWS).open("ab") as rows, (folder / _PROBLEMS).open("ab") as problems:
            yield Draft(folder, (rows, problems), settings)
    finally:
        is_spent = not (folder / _PROGRESS).exists()
        lock.release()
        if is_spent:
            shutil.rmtree(folder)


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
