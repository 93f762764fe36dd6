import csv
import json
from itertools import islice

import pytest

from data_collection.cli import main
from data_collection.results.splits import place_conversations
from data_collection.simulation.logs import make_chats
from rewriter.pair_files import read_pairs


def test_splits_never_share_a_conversation(make_study, worker, location, tmp_path):
    """Each turn is a row of its own, as in the request log of an API."""
    rows = [pair for chat in islice(make_chats(), 30) for pair in chat.pairs[:2]]
    worker(make_study(rows, workers_per_task=1, tasks_per_worker=100), "a").finish()
    assert main(["export", location, "--split", "-o", str(tmp_path / "pairs")]) == 0
    openings = [{pair.history[0] for pair in read_pairs(path)} for path in (tmp_path / "pairs").iterdir()]
    assert len(openings) == 3
    assert all(openings)
    assert sum(map(len, openings)) == len(set().union(*openings)) == 30


def test_a_shared_id_or_opening_joins_conversations():
    dev, test, train = "00000000", "00000001", "00000002"
    placed = place_conversations([(1, dev, "a"), (2, test, None), (3, train, None), (4, test, "a")])
    assert placed == {1: (1, "dev"), 2: (1, "dev"), 3: (3, "train"), 4: (1, "dev")}
    assert place_conversations((n, dev, None) for n in range(60))[0].split == "train"


@pytest.mark.parametrize("options", [[], ["--every-answer"]])
def test_training_and_datasets_read_an_export(options, make_study, worker, location, tmp_path):
    import datasets

    one = worker(make_study(3, workers_per_task=1), "a")
    for verdict in ("rewritten", "complete", "unclear"):
        one.answer(verdict=verdict)
    path = tmp_path / "pairs.jsonl"
    main(["export", location, "-o", str(path), *options])
    expected = ["How tall is Messi?", "How tall is he?", *["How tall is he?"] * len(options)]
    assert sorted(pair.rewrite for pair in read_pairs(path)) == expected
    dataset = datasets.Dataset.from_json(str(path), cache_dir=str(tmp_path / "cache"))
    assert sorted(dataset["rewrite"]) == expected
    assert dataset[0]["history"][1] == {"role": "assistant", "content": "A footballer."}


def test_csv_is_safe_in_a_spreadsheet(make_study, worker, location, tmp_path):
    study = make_study([{"history": ["=old" * 9000, "梅西"], "utterance": "=1+1"}], workers_per_task=1)
    worker(study, "a").answer("@SUM(A1);-2")
    main(["export", location, "-o", str(tmp_path / "pairs.csv")])
    assert (tmp_path / "pairs.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "pairs.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["utterance"], row["rewrite"]) == ("'=1+1", "'@SUM(A1);'-2")
    assert json.loads(row["history"]) == [{"role": "assistant", "content": "梅西"}]


def test_an_export_never_replaces_the_study(shop_logs, tmp_path, capsys):
    study = str(tmp_path / "study.db")
    main(["add", study, shop_logs(1)])
    assert main(["export", study, "-o", study]) == 1
    assert "is a database" in capsys.readouterr().err
    assert main(["status", study]) == 0
