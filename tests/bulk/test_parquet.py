import json
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

from rewriter.bulk import parquet
from rewriter.cli import main
from tests.commands import numbered_turns, read_rows, write_rows


def batch(source, target):
    return main(["batch", str(source), "-o", str(target)])


def test_columns_keep_their_types_around_a_bad_row(tmp_path, rewriter, capsys, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 2)
    rows = [row | {"at": datetime(2024, 1, 2), "price": Decimal("1.10"), "raw": b"\xff"} for row in numbered_turns(5)]
    rows[2]["utterance"] = None
    table = pa.Table.from_pylist(rows)
    pq.write_table(table, tmp_path / "in.parquet")
    assert batch(tmp_path / "in.parquet", tmp_path / "out.parquet") == 3
    assert "row 3: 'utterance'" in capsys.readouterr().err
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.select(table.column_names).equals(table.take([0, 1, 3, 4]))
    expected = [rewriter.rewrite(row["utterance"], row["history"]).to_dict() for row in rows if row["utterance"]]
    assert written["rewritten"].to_pylist() == [result["text"] for result in expected]
    assert written["rewritten_edits"].to_pylist() == [result["edits"] for result in expected]

    assert batch(tmp_path / "in.parquet", tmp_path / "out.jsonl") == 3
    first = read_rows(tmp_path / "out.jsonl")[0]
    assert (first["at"], first["price"], first["raw"]) == ("2024-01-02T00:00:00", "1.10", "/w==")


def test_a_folder_is_read_in_order_with_every_column(tmp_path):
    rows = numbered_turns(4)
    (tmp_path / "parts").mkdir()
    pq.write_table(pa.Table.from_pylist([row | {"late": 1} for row in rows[2:]]), tmp_path / "parts/b.parquet")
    pq.write_table(pa.Table.from_pylist(rows[:2]), tmp_path / "parts/a.parquet")
    assert batch(tmp_path / "parts", tmp_path / "out.jsonl") == 0
    assert [(row["id"], row["late"]) for row in read_rows(tmp_path / "out.jsonl")] == [
        (0, None),
        (1, None),
        (2, 1),
        (3, 1),
    ]


def test_json_lines_of_mixed_shapes_become_parquet(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 1)
    rows = numbered_turns(3)
    rows[0] |= {"meta": {"a": 1}, "empty": {}}
    rows[1] |= {"meta": {"b": "x"}, "history": [{"role": "user", "content": "Hi"}]}
    rows[2] |= {"cut": "\ud83d"}
    assert batch(write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.parquet") == 3
    written = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert written["meta"] == [{"a": 1, "b": None}, {"a": None, "b": "x"}]
    assert written["empty"] == ["{}", None]
    assert list(map(json.loads, written["history"])) == [row["history"] for row in rows[:2]]


def test_a_file_that_is_not_parquet(tmp_path, capsys):
    assert batch(write_rows(tmp_path / "in.parquet", numbered_turns(1)), tmp_path / "out.jsonl") == 1
    assert "cannot be read as Parquet" in capsys.readouterr().err
