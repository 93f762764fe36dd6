"""Read rows from Parquet, and turn a finished draft into it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

from rewriter.bulk.columns import column_name
from rewriter.bulk.draft import Draft
from rewriter.errors import InputError
from rewriter.records import Record

_BATCH_ROWS = 4096
_SPAN = [("start", pa.int64()), ("end", pa.int64())]
_SOURCE = pa.struct([("turn", pa.int64()), *_SPAN])
RESULT_TYPES = {
    "text": pa.string(),
    "changed": pa.bool_(),
    "confidence": pa.float64(),
    "edits": pa.list_(pa.struct([*_SPAN, ("text", pa.string()), ("sources", pa.list_(_SOURCE))])),
    "backend": pa.string(),
    "note": pa.string(),
}


def read_parquet(source: Path) -> Iterator[Record]:
    """Rows are numbered from 1, through a folder's files in the order of their names."""
    rows = (row for batch in _batches(source) for row in batch.to_pylist())
    return (Record(number, row) for number, row in enumerate(rows, 1))


def count_rows(source: Path) -> int:
    with _reading(source) as dataset:
        return dataset.count_rows()


def write_parquet(draft: Draft, target: Path, field: str, parquet_source: Path | None) -> None:
    """Columns keep the types of `parquet_source`; without one, the types come from the values."""
    added = pa.schema({column_name(field, part): kind for part, kind in RESULT_TYPES.items()})
    schema, tables = _joined(draft, added, parquet_source) if parquet_source else _inferred(draft, added)
    with pyarrow.parquet.ParquetWriter(target, schema) as writer:
        for table in tables:
            writer.write_table(table)


@contextmanager
def _reading(source: Path) -> Iterator[pyarrow.dataset.Dataset]:
    source.stat()  # Arrow's error for a missing file gives no cause
    try:
        dataset = pyarrow.dataset.dataset(source, format="parquet", partitioning="hive")
        if not dataset.files:
            raise InputError(f"{source} is a folder without Parquet files. Give a file.")
        # Arrow takes the first file's columns for all, and would drop those that only later files have.
        schemas = [dataset.schema, *(part.physical_schema for part in dataset.get_fragments())]
        yield dataset.replace_schema(pa.unify_schemas(schemas, promote_options="permissive"))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{source} cannot be read as Parquet ({error}). Check the file.") from None


def _batches(source: Path) -> Iterator[pa.RecordBatch]:
    with _reading(source) as dataset:
        yield from dataset.to_batches(batch_size=_BATCH_ROWS, batch_readahead=1, fragment_readahead=1)


def _joined(draft: Draft, added: pa.Schema, source: Path) -> tuple[pa.Schema, Iterator[pa.Table]]:
    with _reading(source) as dataset:
        schema = pa.schema([*dataset.schema, *added])

    def tables() -> Iterator[pa.Table]:
        bad, numbers = {number for number, _ in draft.problems()}, count(1)
        with draft.rows.open("rb") as file:
            for batch in _batches(source):
                kept = batch.filter(pa.array([next(numbers) not in bad for _ in range(len(batch))], pa.bool_()))
                results = pa.Table.from_pylist([json.loads(line) for line in islice(file, len(kept))], added)
                yield pa.table([*kept.columns, *results.columns], schema=schema)

    return schema, tables()


def _inferred(draft: Draft, added: pa.Schema) -> tuple[pa.Schema, Iterator[pa.Table]]:
    """A key whose values fit no one type, such as strings here and objects there, is stored as JSON text."""
    types: dict[str, pa.DataType | None] = {}
    for rows in _draft_rows(draft):
        for name in dict.fromkeys(name for row in rows for name in row):
            if name not in added.names:
                types[name] = _widened(types.get(name, pa.null()), [row.get(name) for row in rows])
    as_json = [name for name, kind in types.items() if kind is None or _has_empty_struct(kind)]
    schema = pa.schema([*(types | dict.fromkeys(as_json, pa.string())).items(), *added])

    def encoded(row: dict[str, Any]) -> dict[str, Any]:
        return row | {name: json.dumps(row[name], ensure_ascii=False) for name in as_json if row.get(name) is not None}

    return schema, (pa.Table.from_pylist(list(map(encoded, rows)), schema) for rows in _draft_rows(draft))


def _draft_rows(draft: Draft) -> Iterator[list[dict[str, Any]]]:
    with draft.rows.open("rb") as file:
        while rows := [json.loads(line) for line in islice(file, _BATCH_ROWS)]:
            yield rows


def _widened(kind: pa.DataType | None, values: list[Any]) -> pa.DataType | None:
    if kind is None:
        return None
    try:
        schemas = [pa.schema({"values": each}) for each in (kind, pa.array(values).type)]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pa.ArrowException, OverflowError):
        return None


def _has_empty_struct(kind: pa.DataType) -> bool:
    """Parquet has no way to store `{}`."""
    children = [kind.field(index).type for index in range(kind.num_fields)]
    return (pa.types.is_struct(kind) and not children) or any(map(_has_empty_struct, children))
