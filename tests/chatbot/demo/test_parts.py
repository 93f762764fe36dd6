import pytest

from chatbot.demo.fixes import save_fix
from chatbot.demo.rewriter_tab import parse_history
from rewriter import InputError
from rewriter.pair_files import read_pairs


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("Welcome\nWho?\n\nMessi", [("assistant", "Welcome"), ("user", "Who?"), ("assistant", "Messi")]),
        ("用户：谁？\nUSER: Who?\nAI: Two:\nMessi", [("user", "谁？"), ("user", "Who?"), ("assistant", "Two:\nMessi")]),
    ],
)
def test_a_typed_history(text, turns):
    assert [(message["role"], message["content"]) for message in parse_history(text)] == turns


def test_a_fix_joins_a_file_that_lacks_its_last_line_break(tmp_path):
    path = tmp_path / "fixes.jsonl"
    path.write_text('{"history": [], "utterance": "a", "rewrite": "a"}')
    save_fix(path, [{"role": "user", "content": "梅西\u2028是谁"}], "他呢", "梅西呢")
    assert [pair.rewrite for pair in read_pairs(path)] == ["a", "梅西呢"]


def test_a_fix_that_cannot_be_saved_says_why(tmp_path):
    with pytest.raises(InputError, match="empty"):
        save_fix(tmp_path / "fixes.jsonl", [], "a", " ")
    with pytest.raises(InputError, match="--fixes"):
        save_fix(tmp_path / "missing" / "fixes.jsonl", [], "a", "a")
    assert list(tmp_path.iterdir()) == []
