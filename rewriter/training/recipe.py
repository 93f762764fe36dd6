"""Train the bundled model: `python -m rewriter.training.recipe CORPORA OUTPUT`."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from rewriter.console import positive_int, run_command
from rewriter.pairs import Pair
from rewriter.training import mixture
from rewriter.training.alignment import UnusablePair
from rewriter.training.loop import Example, fit, make_accelerator
from rewriter.training.pointer_objective import PointerObjective
from rewriter.training.pretrained import start_model

SEED = 0


def train_bundled(arguments: argparse.Namespace) -> None:
    accelerator = make_accelerator()
    import torch; torch.manual_seed(SEED)
    objective = PointerObjective(start_model(), learning_rate=1.6e-4, batch_tokens=2300)

    def encoded(pairs: Iterable[Pair]) -> Iterator[Example]:
        for pair in pairs:
            with suppress(UnusablePair):
                yield objective.encode(pair)

    dev = list(encoded(pair for pairs in mixture.dev_pairs(arguments.corpora).values() for pair in pairs))
    workspace = arguments.output.with_name(arguments.output.name + ".run")
    workspace.mkdir(parents=True, exist_ok=True)
    fit(
        objective,
        lambda epoch: encoded(mixture.epoch_pairs(mixture.read_sources(arguments.corpora), epoch, SEED)),
        dev,
        epochs=arguments.epochs,
        seed=SEED,
        workspace=workspace,
        accelerator=accelerator,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="recipe", description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--epochs", type=positive_int, default=13)
    parser.set_defaults(run=train_bundled)
    raise SystemExit(run_command(parser))
