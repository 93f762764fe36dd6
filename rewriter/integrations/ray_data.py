"""Ray Data: add rewrites to a dataset inside a pipeline of one's own."""

from pathlib import Path

from rewriter.api import Rewriter
from rewriter.bulk.columns import FIELD, check_unused, column_name, result_columns
from rewriter.errors import InputError, require_extra
from rewriter.pair_files import read_turn

require_extra("ray", "ray", "pyarrow")

import pyarrow as pa  # noqa: E402
import ray.data  # noqa: E402

from rewriter.bulk.parquet import RESULT_TYPES  # noqa: E402

_BATCH_ROWS = 256


def rewrite_dataset(
    dataset: ray.data.Dataset,
    model: str | Path | None = None,
    *,
    threshold: float | None = None,
    field: str = FIELD,
    actors: int | None = None,
) -> ray.data.Dataset:
    """The dataset with the columns of `rewriter batch`, and `field_error`, which is set for a bad row only.

    Each actor takes one core and loads one model. By default their number grows to fill the cluster.
    """
    return dataset.map_batches(
        _Actor,
        fn_constructor_args=(model, threshold, field),
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=actors),
        batch_size=_BATCH_ROWS,
        batch_format="pyarrow",
        num_cpus=1,
    )


class _Actor:
    def __init__(self, model: str | Path | None, threshold: float | None, field: str) -> None:
        self._rewriter, self._field = Rewriter.load(model, threshold=threshold, threads=1), field
        types = RESULT_TYPES | {"error": pa.string()}
        self._added = pa.schema({column_name(field, part): kind for part, kind in types.items()})

    def __call__(self, table: pa.Table) -> pa.Table:
        check_unused(self._added.names, table.column_names, option="field=")
        added = pa.Table.from_pylist(list(map(self._rewrite, table.to_pylist())), self._added)
        return pa.table([*table.columns, *added.columns], schema=pa.schema([*table.schema, *self._added]))

    def _rewrite(self, row: dict[str, object]) -> dict[str, object]:
        try:
            return result_columns(self._rewriter.rewrite(*read_turn(row)), self._field)
        except InputError as error:
            return {column_name(self._field, "error"): str(error)}
