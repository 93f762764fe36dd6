"""Stream the rows of a JSON Lines, CSV or TSV file, each with its line number."""

import csv
import json
import sys
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from rewriter.errors import InputError

MAX_LINE_CHARACTERS = 16_000_000
_SEPARATORS = ",\t;|"
_HEADER_SEARCH_LINES = 20


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]
    problem: str | None = None  # why the row could not be read; `fields` is then empty


def read_records(path: Path, columns: Collection[str]) -> Iterator[Record]:
    """The rows of a UTF-8 file, or of stdin for `-`. A table's header is its first row with all `columns`."""
    is_stdin = str(path) == "-"
    name = "stdin" if is_stdin else str(path)
    source = sys.stdin.fileno() if is_stdin else path
    with open(source, encoding="utf-8-sig", newline="", closefd=not is_stdin) as file:
        try:
            yield from _records(_lines(file, name), name, columns)
        except UnicodeDecodeError:
            raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8).") from None


def _lines(file: TextIO, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name}, line {number}: over {MAX_LINE_CHARACTERS:,} characters. Put one record on each line."
            )
        yield line


def _records(lines: Iterator[str], name: str, columns: Collection[str]) -> Iterator[Record]:
    opening: list[str] = []
    for line in islice(lines, _HEADER_SEARCH_LINES):
        opening.append(line)
        if line.strip() == "{" or line.lstrip().startswith("[{") or line.strip() == "[":
            raise InputError(f"{name} is one JSON document. Give JSON Lines: one object on each line.")
        if line.lstrip().startswith("{"):
            return _json_records(chain(opening, lines))
        for separator in _SEPARATORS:
            header = _header(line, separator)
            if set(columns) <= {cell.lower() for cell in header}:
                return _table_records(lines, header, separator, header_line=len(opening))
    if not "".join(opening).strip():
        return _json_records(chain(opening, lines))
    raise InputError(
        f"{name} is neither JSON Lines nor a table with a header. "
        f"Give one JSON object on each line, or a header row with: {', '.join(columns)}."
    )


def _header(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _json_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            yield Record(number, {}, f"not valid JSON ({error}). Put one whole object on each line.")
            continue
        if isinstance(fields, dict):
            yield Record(number, fields)
        else:
            yield Record(number, {}, "not a JSON object. Put one object, in braces, on each line.")


def _table_records(lines: Iterator[str], header: list[str], separator: str, header_line: int) -> Iterator[Record]:
    """Column names come back in lower case."""
    names = [cell.lower() for cell in header]
    if repeated := sorted({name for name in names if name and names.count(name) > 1}):
        raise InputError(f"Line {header_line} has the column {repeated[0]!r} twice. Rename or remove one.")
    width = max(index for index, name in enumerate(names, 1) if name)
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    while True:
        number = header_line + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            yield Record(number, {}, f"broken quoting ({error}). Quote the cell and double each quote in it.")
            continue
        if cells is None:
            return
        if not "".join(cells).strip() or [cell.strip() for cell in cells] == header:
            continue
        if len(cells) < width or "".join(cells[len(names) :]).strip():
            problem = f"{len(cells)} cells under {width} columns. Fill each, and quote any with {separator!r}."
            yield Record(number, {}, problem)
        else:
            yield Record(number, {name: cell for name, cell in zip(names, cells, strict=False) if name})
