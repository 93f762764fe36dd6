from random import Random

import pytest

from rewriter.corpora import written
from rewriter.messages import read_history
from rewriter.pairs import Pair
from rewriter.training.augmentation import Augmenter, Rates
from rewriter.training.calibrating import fit_curve
from rewriter.training.job import hold_out

NEVER = Rates(*[0] * len(Rates._fields))
PAIR = Pair(tuple(read_history(["Tell me about Peru", "Peru is large."])), "Is it hot?", "Is Peru hot?")


@pytest.fixture(scope="module")
def augmenter():
    return Augmenter(written.read("en", "dev"), Random(0))


def test_markup_gives_the_typed_turn_and_its_rewrite(tmp_path):
    path = tmp_path / "domain.txt"
    path.write_text("U: Who is Ada?\nA: A poet.\\nShe wrote.\nU: Why [her|Ada]?\nU: Ok\n\nU: Hi\n")
    _, follow_up, last, opening = written.read_file(path)
    assert (follow_up.utterance, follow_up.rewrite) == ("Why her?", "Why Ada?")
    assert [turn.text for turn in last.history] == ["Who is Ada?", "A poet.\nShe wrote.", "Why her?"]
    assert not opening.history


@pytest.mark.parametrize(("language", "least"), [("en", 6000), ("zh", 3000)])
def test_about_a_tenth_of_the_written_turns_is_dev(language, least):
    train, dev = (len(written.read(language, split)) for split in ("train", "dev"))
    assert train >= least
    assert 0.07 < dev / (train + dev) < 0.14


def test_a_swapped_entity_changes_everywhere(augmenter):
    swapped = augmenter.vary(PAIR, NEVER._replace(swapped_entity=1))
    name = swapped.rewrite.removeprefix("Is ").removesuffix(" hot?")
    assert name != "Peru"
    assert [turn.text for turn in swapped.history] == [f"Tell me about {name}", f"{name} is large."]


def test_an_ordinal_picks_the_referent_from_a_list(augmenter):
    places = {"first": 0, "former": 0, "second": 1, "latter": 1, "third": 2, "fourth": 3, "last": -1}
    picks = [augmenter.vary(PAIR, NEVER._replace(ordinal=1)) for _ in range(40)]
    listed = [pick for pick in picks if "\n" in pick.history[-1].text]
    assert listed
    for pick in listed:
        assert pick.rewrite == PAIR.rewrite
        assert "Peru" in pick.history[-1].text.split("\n")[places[pick.utterance.split()[2]]]


def test_a_change_of_topic_is_a_complete_turn(augmenter):
    assert all(augmenter.vary(PAIR, NEVER._replace(new_topic=1)).is_complete for _ in range(20))


def test_a_conversation_is_never_split_between_train_and_dev():
    pairs = [
        Pair(tuple(read_history([f"topic {topic}", "yes", *["more", "sure"] * turn])), "Why?", "Why topic?")
        for topic in range(40)
        for turn in range(3)
    ]
    train, dev = hold_out(pairs, seed=1)
    assert (len(train), len(dev)) == (108, 12)
    assert not {pair.history[0] for pair in train} & {pair.history[0] for pair in dev}


def test_calibration_tames_an_overconfident_model():
    curve = fit_curve(
        [(0.99, index % 10 < 8) for index in range(500)] + [(0.7, index % 10 < 4) for index in range(500)]
    )
    assert (curve(0.99), curve(0.7)) == pytest.approx((0.8, 0.4), abs=0.02)
