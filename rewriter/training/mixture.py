"""The bundled model's training data: what goes into each epoch, and how much of it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from rewriter.corpora import (
    camrest,
    canard,
    cast,
    chase,
    crosswoz,
    followup,
    ikat,
    kdconv,
    pacific,
    qrecc,
    reading,
    rewrite,
    written,
)
from rewriter.pairs import Pair
from rewriter.training.augmentation import Augmenter, Rates

# These two are also judged as they are, so they are varied less.
_REWRITE_RATES = Rates(
    completed=0.08,
    new_topic=0.03,
    and_x=0.01,
    swapped_entity=0.15,
    older_topic=0.05,
    aside=0.01,
    long_answer=0.02,
    users_only=0.03,
    lower_case=0,
    unpunctuated=0,
    traditional=0.03,
    ordinal=0,
    earlier_rival=0,
)
_CANARD_RATES = Rates(
    completed=0.04,
    new_topic=0.03,
    and_x=0.01,
    swapped_entity=0.12,
    older_topic=0.03,
    aside=0.01,
    long_answer=0.02,
    users_only=0.08,
    lower_case=0.06,
    unpunctuated=0.06,
    traditional=0,
    ordinal=0,
    earlier_rival=0,
)


class Source(NamedTuple):
    language: str
    pairs: Sequence[Pair]
    per_epoch: int
    rates: Rates = Rates()


def read_sources(folder: Path) -> dict[str, Source]:
    english, chinese = written.read("en", "train"), written.read("zh", "train")
    return {
        "REWRITE": Source("zh", rewrite.read(folder, "train"), 11_000, _REWRITE_RATES),
        "CANARD": Source("en", canard.read(folder, "train"), 4_000, _CANARD_RATES),
        "CANARD as chat": Source("en", canard.read_as_chat(folder, "train"), 2_600, _CANARD_RATES),
        "QReCC": Source("en", qrecc.read(folder), 1_300),
        "CamRest": Source("en", camrest.read(folder), 400),
        "PACIFIC": Source("en", pacific.read(folder), 500),
        "FollowUp": Source("en", followup.read(folder, "train"), 350),
        "iKAT": Source("en", ikat.read(folder), 300),
        "CHASE": Source("zh", chase.read(folder), 400),
        "KdConv": Source("zh", kdconv.read(folder), 450),
        "CrossWOZ": Source("zh", crosswoz.read(folder), 300),
        "CMRC and DRCD": Source("zh", reading.read(folder), 700),
        "written English": Source("en", english, min(len(english), 9_000)),
        "written Chinese": Source("zh", chinese, min(len(chinese), 4_000)),
    }


def epoch_pairs(sources: dict[str, Source], epoch: int, seed: int) -> Iterator[Pair]:
    """Each source goes on from where the last epoch left it, so every pair is seen equally often."""
    random = Random(f"{seed} {epoch}")
    pools = (sources["written English"], sources["written Chinese"])
    augmenters = {pool.language: Augmenter(pool.pairs, random) for pool in pools}
    for name, source in sources.items():
        order = Random(f"{seed} {name}").sample(source.pairs, len(source.pairs))
        for index in range(epoch * source.per_epoch, (epoch + 1) * source.per_epoch):
            yield augmenters[source.language].vary(order[index % len(order)], source.rates)


def dev_pairs(folder: Path) -> dict[str, list[Pair]]:
    return {
        "REWRITE dev": rewrite.read(folder, "dev"),
        "CANARD dev, every eighth turn": canard.read(folder, "dev")[::8],
        "Model-written English dev": written.read_follow_ups("en", "dev"),
        "Model-written Chinese dev": written.read_follow_ups("zh", "dev"),
    }


def complete_dev_turns(folder: Path) -> list[Pair]:
    """Turns that need no edit: those written so, and references typed as turns."""
    written_turns = written.read_follow_ups("en", "dev") + written.read_follow_ups("zh", "dev")
    finished = rewrite.read(folder, "dev") + cast.read(folder, 2022)
    return [pair for pair in written_turns if pair.is_complete] + [
        Pair(pair.history, pair.rewrite, pair.rewrite) for pair in finished
    ]
