from types import SimpleNamespace

import pytest

from rewriter import InputError
from rewriter.messages import read_history, recent_turns

EXPECTED = [("Hi", True), ("Hello", False)]


@pytest.mark.parametrize(
    "history",
    [
        ["Hi", "Hello"],
        iter(["Hi", "Hello"]),
        [("human", "Hi"), ("ai", "Hello")],
        [{"role": "USER", "content": "Hi"}, {"role": "Assistant", "content": "Hello"}],
        [
            {"role": "developer", "content": "Be brief."},
            {"role": "user", "content": [{"type": "image_url", "image_url": {}}, {"type": "text", "text": "Hi"}]},
            {"role": "assistant", "content": None, "tool_calls": []},
            {"role": "tool", "content": "42"},
            {"role": "user", "content": [{"type": "tool_result", "content": "42"}]},
            {"role": "assistant", "content": "Hello"},
        ],
        [SimpleNamespace(type="human", content="Hi"), SimpleNamespace(role="chatbot", content="Hello")],
    ],
)
def test_every_format_reads_alike(history):
    assert [turn[:2] for turn in read_history(history)] == EXPECTED


def test_strings_end_with_the_other_party():
    assert [turn.is_user for turn in read_history(["a", "b", "c"])] == [False, True, False]


def test_old_messages_are_not_read():
    assert [turn.position for turn in recent_turns([object(), "a", "b"], limit=2)] == [1, 2]


@pytest.mark.parametrize(
    ("history", "message"),
    [
        ("Hi", "Put a single turn in a list"),
        (["Hi", {"role": "narrator", "content": "x"}], r"history\[1\] has the unknown role 'narrator'"),
        ([{"text": "x"}], "'role' and 'content'"),
        ([{"role": "user", "content": 5}], "int as its content"),
    ],
)
def test_a_bad_history_is_named(history, message):
    with pytest.raises(InputError, match=message):
        read_history(history)
