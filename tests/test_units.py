import pytest
from hypothesis import given
from hypothesis import strategies as st

from rewriter.diffing import result_from_text
from rewriter.result import apply_edits
from rewriter.units import split_units, unit_keys

SENTENCES = st.lists(st.sampled_from(["it ", "The ", "the ", "cat", "  ", ", ", "'s ", "猫", "?"]), min_size=1).map(
    "".join
)


@given(st.text())
def test_units_cover_all_but_the_spaces(text):
    units = split_units(text)
    assert all(text[unit.start : unit.end] == unit.text for unit in units)
    assert "".join("".join(unit.text for unit in units).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "literal",
    ["https://example.org/a?it=1", "`rm -r it`", "3.14", "1,200", "me@example.org", "C++", "os.path", "don't"],
)
def test_a_literal_is_one_unit(literal):
    assert [unit.text for unit in split_units(f"用{literal}，")] == ["用", literal, "，"]


@given(SENTENCES, SENTENCES)
def test_a_diff_spells_the_new_text(utterance, text):
    result = result_from_text(utterance, text, [], 1.0, "test")
    assert result.text == apply_edits(utterance, result.edits)
    assert "".join(unit_keys(result.text)).rstrip("?") == "".join(unit_keys(text)).rstrip("?")


def test_a_diff_keeps_the_users_case_and_spacing():
    assert result_from_text("how  big is it ?", "How big is Peru?", [], 1.0, "test").text.startswith("how  big is Peru")
