import json
import shutil

import pytest

from rewriter import InputError, ModelError, Rewriter
from rewriter.files import replacing
from rewriter.model_folder import BUNDLED, MANIFEST, check_replaceable


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "model")


@pytest.mark.parametrize("name", ["encoder.onnx", "embeddings.npz", "vocabulary.json", MANIFEST])
def test_a_damaged_file_is_refused(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:500])
    with pytest.raises(ModelError, match="is damaged"):
        Rewriter.load(folder)


def test_a_later_format_asks_for_an_upgrade(folder):
    (folder / MANIFEST).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="Upgrade"):
        Rewriter.load(folder)


def test_a_mistyped_path_is_named(tmp_path):
    with pytest.raises(ModelError, match="no model folder"):
        Rewriter.load(str(tmp_path / "nothing"))


def test_only_a_model_may_be_replaced(folder):
    check_replaceable(folder)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt"):
        check_replaceable(folder)


def test_a_failed_write_leaves_the_earlier_folder(folder):
    with pytest.raises(RuntimeError), replacing(folder) as draft:
        draft.mkdir()
        raise RuntimeError
    assert list(folder.parent.iterdir()) == [folder]
    assert (folder / MANIFEST).read_bytes() == (BUNDLED / MANIFEST).read_bytes()
