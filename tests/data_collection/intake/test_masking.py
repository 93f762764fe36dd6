import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_collection.intake.masking import mask_turns


def mask(*texts):
    return [turn["content"] for turn in mask_turns([{"role": "user", "content": text} for text in texts])]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Write to a.b+c@mail.example.org.", "Write to [email1]."),
        ("邮箱是li@example.cn，电话13800138000。", "邮箱是[email1]，电话[phone1]。"),
        ("Call +1 (555) 010-0199 now", "Call [phone1] now"),
        ("+44 20 7946 0958", "[phone1]"),
        ("打０１０－１２３４５６７８", "打[phone1]"),
    ],
)
def test_contacts_are_masked(text, masked):
    assert mask(text) == [masked]


@pytest.mark.parametrize("text", ["on 2024-03-15", "in 1990-1995", "$1250000", "order #12345678", "3.14159265"])
def test_other_numbers_stay(text):
    assert mask(text) == [text]


def test_a_contact_keeps_its_placeholder_through_a_conversation():
    assert mask("a@example.com or b@example.com", "B@example.com") == ["[email1] or [email2]", "[email2]"]


@given(st.text("ab 中.,:()<>\n"), st.text("ab 中.,:()<>\n"))
def test_no_surroundings_hide_a_contact(before, after):
    (masked,) = mask(f"{before}ann@example.com {after}13800138000{before}")
    assert "example" not in masked
    assert "138" not in masked
