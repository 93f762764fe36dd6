import os
import shutil

import pytest

from chatbot import Chatbot
from chatbot.retrieval import index
from rewriter import InputError, Result, Rewriter

FILES = {"a.md": "The Aurora kettle is new. It costs 35 euros.", "b.md": "The Breeze fan is old. It costs 49 euros."}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REWRITER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def stored(cache):
    return b"".join(path.read_bytes() for path in cache.rglob("*") if path.is_file())


def test_a_second_start_works_nothing_out_again(folder, stub, monkeypatch):
    first = Chatbot.from_documents(folder(FILES | {"c.pdf": "broken"}), rewriter=stub)
    stub.backend.calls.clear()
    monkeypatch.setattr(index, "_build", None)
    second = Chatbot.from_documents(folder({}), rewriter=stub)
    assert not any("costs" in utterance for utterance, _ in stub.backend.calls)
    assert second.retriever.index.passages == first.retriever.index.passages
    assert second.problems == first.problems != ()
    assert second.reply("How much is the Breeze fan?").text == "It costs 49 euros."


def test_a_change_is_noticed_though_size_and_time_are_the_same(folder, stub):
    root = folder(FILES)
    Chatbot.from_documents(root, rewriter=stub)
    before = (root / "a.md").stat()
    folder({"a.md": FILES["a.md"].replace("35", "36")})
    os.utime(root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    stub.backend.calls.clear()
    chatbot = Chatbot.from_documents(root, rewriter=stub)
    assert [utterance for utterance, _ in stub.backend.calls if "costs" in utterance] == ["It costs 36 euros."]
    assert chatbot.reply("How much is the Aurora kettle?").text == "It costs 36 euros."


def test_a_deleted_file_leaves_the_index_and_the_cache(folder, stub, cache):
    root = folder(FILES)
    Chatbot.from_documents(root, rewriter=stub)
    assert b"Breeze" in stored(cache)
    (root / "b.md").unlink()
    assert Chatbot.from_documents(root, rewriter=stub).reply("What is the Breeze fan?").status == "no_match"
    assert b"breez" not in stored(cache).lower()
    (root / "a.md").unlink()
    with pytest.raises(InputError, match="No document could be read"):
        Chatbot.from_documents(root, rewriter=stub)
    assert stored(cache) == b""


def test_another_rewriter_resolves_again(folder, stub):
    class Idle:
        name = "idle"

        def rewrite(self, utterance, history):
            return Result(utterance, False, 0.5)

    assert Chatbot.from_documents(folder(FILES), rewriter=stub).retriever.index.passages[0].edits
    assert not Chatbot.from_documents(folder({}), rewriter=Rewriter(Idle())).retriever.index.passages[0].edits


def test_a_damaged_or_unwritable_cache_costs_only_time(folder, stub, cache):
    Chatbot.from_documents(folder(FILES), rewriter=stub)
    for path in filter(os.path.isfile, cache.rglob("*")):
        path.write_bytes(path.read_bytes()[:20])
    assert Chatbot.from_documents(folder({}), rewriter=stub).reply("Breeze fan price").text == "It costs 49 euros."
    shutil.rmtree(cache)
    cache.write_text("a file in the folder's place")
    assert Chatbot.from_documents(folder({}), rewriter=stub).reply("Breeze fan price").text == "It costs 49 euros."


def test_the_cache_is_private_and_optional(folder, stub, cache):
    Chatbot.from_documents(folder(FILES), rewriter=stub, cache=False)
    assert not cache.exists()
    Chatbot.from_documents(folder({}), rewriter=stub)
    assert [path.stat().st_mode & 0o777 for path in (cache / "chat").iterdir()] == [0o700]
