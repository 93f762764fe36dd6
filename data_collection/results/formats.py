"""Write exported rows as JSON Lines, or as CSV that a spreadsheet will not run."""

import csv
import json
import re
from collections.abc import Callable, Sequence
from typing import IO, Any, Literal

Format = Literal["jsonl", "csv"]

_CELL_LIMIT = 32_000  # Excel spills what passes 32,767 characters into the next row
# Where the list separator is a semicolon, a spreadsheet starts a new cell there, even inside our quotes.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@＝＋－＠])|^(?=[\t\r\n])""")


def row_writer(file: IO[str], format: Format, columns: Sequence[str]) -> Callable[[dict[str, Any]], object]:
    """Writes the header at once. The file must be UTF-8 and leave line ends alone."""
    if format == "jsonl":
        return lambda row: file.write(_json(row) + "\n")
    file.write("\ufeff")  # without it Excel garbles Chinese
    table = csv.writer(file)
    table.writerow(columns)
    return lambda row: table.writerow([_cell(row[column]) for column in columns])


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return _history_cell(value)
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value


def _history_cell(history: list[dict[str, str]]) -> str:
    """A JSON list of the latest turns that fit. A turn that is too long by itself keeps its beginning."""
    kept: list[str] = []
    room = _CELL_LIMIT
    for turn in reversed(history):
        text = _cell(_json(turn))
        if not kept and _excel_length(text) > room:
            text = _cell(_json(turn | {"content": turn["content"][: room // 6]}))  # \u0001 takes six
        room -= _excel_length(text) + 2
        if kept and room < 0:
            break
        kept.append(text)
    return f"[{', '.join(reversed(kept))}]"


def _excel_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
