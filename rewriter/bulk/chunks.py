"""Read the input in chunks, each of which knows how far into the input it ends."""

import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rewriter.errors import InputError, require_extra
from rewriter.pair_files import TURN_COLUMNS
from rewriter.records import Record, read_records


class Position(NamedTuple):
    rows: int = 0
    line: int = 0
    checksum: int = 0  # of all rows so far: a run resumes only on the same input

    def after(self, record: Record) -> "Position":
        return Position(self.rows + 1, record.line, zlib.crc32(ascii(record).encode(), self.checksum))


class Chunk(NamedTuple):
    records: list[Record]
    end: Position


def is_stream(path: Path) -> bool:
    """Standard input or output, a pipe or a device."""
    return str(path) == "-" or (path.exists() and not path.is_file() and not path.is_dir())


def is_parquet(path: Path) -> bool:
    """A Parquet file, or a folder of them."""
    return path.suffix.lower() == ".parquet" or path.is_dir()


def read_chunks(source: Path, start: Position, size: int) -> Iterator[Chunk]:
    records = _read_rows(source)
    position = Position()
    for record in islice(records, start.rows):
        position = position.after(record)
    if position != start:
        raise InputError("The input differs from that of the unfinished run. Give the same input, or add --restart.")
    while chunk := list(islice(records, size)):
        for record in chunk:
            position = position.after(record)
        yield Chunk(chunk, position)


def count_lines(source: Path) -> int | None:
    """For the progress bar."""
    if is_stream(source):
        return None
    if is_parquet(source):
        require_extra("parquet", "pyarrow")
        from rewriter.bulk.parquet import count_rows

        return count_rows(source)
    with source.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))


def _read_rows(source: Path) -> Iterator[Record]:
    if not is_parquet(source):
        return read_records(source, TURN_COLUMNS)
    require_extra("parquet", "pyarrow")
    from rewriter.bulk.parquet import read_parquet

    return read_parquet(source)
