import json
import shutil

import pytest
from datasets import Dataset
from datasets.fingerprint import Hasher

from rewriter import InputError
from rewriter.integrations.datasets import RewriteRows
from rewriter.model_folder import BUNDLED, MANIFEST
from tests.commands import numbered_turns

ROWS = [{"id": -1, "history": [], "utterance": "Hi"}, *numbered_turns(3)]


@pytest.mark.parametrize("options", [{}, {"batched": True, "batch_size": 1}, {"batched": True, "num_proc": 2}])
def test_map(rewriter, options):
    mapped = Dataset.from_list(ROWS).map(RewriteRows(), **options)
    results = rewriter.rewrite_many((row["utterance"], row["history"]) for row in ROWS)
    assert mapped.to_list() == [
        row | {"rewritten": result.text, "rewritten_changed": result.changed, "rewritten_confidence": result.confidence}
        for row, result in zip(ROWS, results, strict=True)
    ]


@pytest.mark.parametrize("batched", [False, True])
def test_a_streamed_chat_log(standalone, batched):
    turns = [("user", "Who is Messi?"), ("assistant", "Messi is a footballer."), ("user", "How tall is he?")]
    log = Dataset.from_list([{"messages": [{"role": role, "content": text} for role, text in turns]}])
    assert [row["query"] for row in log.to_iterable_dataset().map(RewriteRows(field="query"), batched=batched)] == [
        standalone
    ]


@pytest.mark.parametrize(
    ("rows", "field", "message"),
    [(ROWS, "id", "'id' is there already"), ([*ROWS, {"id": 9}], "rewritten", "Row 4 of the batch: 'utterance'")],
)
def test_bad_rows(rows, field, message):
    with pytest.raises(InputError, match=message):
        Dataset.from_list(rows).map(RewriteRows(field=field), batched=True)


def test_the_cache_follows_the_model(tmp_path):
    folder = shutil.copytree(BUNDLED, tmp_path / "model")
    function = RewriteRows(folder)
    before = Hasher.hash(function)
    function(ROWS[1])
    assert Hasher.hash(function) == Hasher.hash(RewriteRows(folder)) == before
    (folder / MANIFEST).write_text(
        json.dumps(json.loads((folder / MANIFEST).read_bytes()) | {"threshold": {"zh": 0.987, "en": 0.987}})
    )
    assert Hasher.hash(RewriteRows(folder)) != before
