"""What one run of `rewriter train` is asked to do. It is read and checked before anything slow starts."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from rewriter.errors import InputError
from rewriter.model_folder import check_replaceable, locate_model, read_manifest
from rewriter.pair_files import read_pairs
from rewriter.pairs import Pair

_DEV_SHARE = 0.1
_MAX_DEV_PAIRS = 1000
_GROUPING_TURNS = 2


@dataclass(frozen=True)
class Job:
    train: list[Pair]
    dev: list[Pair]
    file_names: list[str]
    base: Path
    base_name: str
    output: Path
    epochs: int
    learning_rate: float | None
    seed: int

    @property
    def workspace(self) -> Path:
        """Named for the data and the settings, so that only the same job resumes from it."""
        digest = hashlib.sha256(ascii((self, read_manifest(self.base))).encode()).hexdigest()
        return self.output.with_name(f"{self.output.name}.checkpoint-{digest[:8]}")


def read_job(
    paths: Sequence[Path],
    dev_path: Path | None,
    output: Path,
    *,
    base: str | None,
    epochs: int,
    learning_rate: float | None,
    seed: int,
) -> Job:
    output = output.resolve()
    check_replaceable(output)
    pairs = [pair for path in paths for pair in _read(path)]
    train, dev = (pairs, _read(dev_path)) if dev_path else hold_out(pairs, seed)
    folder = locate_model(base)
    read_manifest(folder)
    is_local = base is not None and Path(base).expanduser().is_dir()
    base_name = folder.resolve().name if is_local else base or "the bundled model"
    return Job(train, dev, [path.name for path in paths], folder, base_name, output, epochs, learning_rate, seed)


def hold_out(pairs: Sequence[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Train and dev pairs. Turns of one conversation stay together, since each holds the earlier ones."""
    conversations: dict[object, list[Pair]] = {}
    for pair in pairs:
        conversations.setdefault(tuple(turn.text for turn in pair.history[:_GROUPING_TURNS]), []).append(pair)
    train = conversations.pop((), [])  # first turns, which are counted as unusable later
    if len(conversations) < 2:
        raise InputError(
            "Holding out a dev set takes follow-up turns from two conversations or more. Add pairs, or give --dev."
        )
    first, *others, last = Random(seed).sample(list(conversations.values()), len(conversations))
    dev = list(first)
    for group in others:
        (dev if len(dev) + len(group) <= min(_DEV_SHARE * len(pairs), _MAX_DEV_PAIRS) else train).extend(group)
    train += last
    return (train, dev) if len(train) >= len(dev) else (dev, train)


def _read(path: Path) -> list[Pair]:
    if pairs := list(read_pairs(path)):
        return pairs
    raise InputError(f"{path} holds no pairs. Give rows with history, utterance and rewrite.")
