"""The columns that a result adds to a row."""

from collections.abc import Container, Iterable
from typing import Any

from rewriter.errors import InputError
from rewriter.result import Result

FIELD = "rewritten"  # not "rewrite", which is the reference in a pair file


def column_name(field: str, part: str) -> str:
    return field if part == "text" else f"{field}_{part}"


def result_columns(result: Result, field: str) -> dict[str, Any]:
    return {column_name(field, part): value for part, value in result.to_dict().items()}


def check_unused(names: Iterable[str], existing: Container[str], option: str) -> None:
    for name in names:
        if name in existing:
            raise InputError(f"{name!r} is there already. Give the result another name with {option}.")
