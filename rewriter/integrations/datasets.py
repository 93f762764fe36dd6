"""Hugging Face datasets: a function for `Dataset.map`."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from rewriter.api import Rewriter
from rewriter.bulk.columns import FIELD, check_unused, column_name
from rewriter.bulk.fingerprint import model_fingerprint
from rewriter.errors import InputError
from rewriter.pair_files import read_turn

# Only parts that are never empty or None: `map` fixes each column's type from the first rows.
PARTS = ("text", "changed", "confidence")


class RewriteRows:
    """Adds the columns `field`, `field_changed` and `field_confidence`. With `batched=True` it uses every core.

    Rows have `history` and `utterance`, or `messages`. `model` and `threshold` are those of `Rewriter.load`.
    """

    def __init__(self, model: str | Path | None = None, *, threshold: float | None = None, field: str = FIELD) -> None:
        self._model, self._threshold, self._field = model, threshold, field
        # `map` caches by the pickle of its function, which must therefore change when the weights do.
        self._fingerprint = model_fingerprint(model)

    def __call__(self, rows: Mapping[str, Any]) -> dict[str, Any]:
        names = {column_name(self._field, part): part for part in PARTS}
        check_unused(names, rows, option="field=")
        columns = {name: rows[name] for name in rows if name.lower() in ("history", "utterance", "messages")}
        if not _is_batch(columns):
            result = self._rewriter.rewrite(*read_turn(columns))
            return {name: getattr(result, part) for name, part in names.items()}
        turns = [_read_row(columns, index) for index in range(len(next(iter(columns.values()))))]
        results = self._rewriter.rewrite_many(turns)
        return {name: [getattr(result, part) for result in results] for name, part in names.items()}

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter.load(self._model, threshold=self._threshold, threads=1)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_rewriter"}


def _is_batch(columns: Mapping[str, Any]) -> bool:
    lowered = {name.lower(): values for name, values in columns.items()}
    if "utterance" in lowered:
        return isinstance(lowered["utterance"], list)
    return any(isinstance(chat, list) for chat in lowered.get("messages") or ())


def _read_row(columns: Mapping[str, Any], index: int) -> tuple[str, list[Any]]:
    try:
        return read_turn({name: values[index] for name, values in columns.items()})
    except InputError as error:
        raise InputError(f"Row {index} of the batch: {error}") from None
