"""Train the bundled model: `python -m rewriter.training.recipe CORPORA OUTPUT`."""

import argparse
from itertools import islice
from pathlib import Path

from accelerate.utils import gather_object, set_seed

from rewriter.api import Rewriter
from rewriter.console import positive_int, run_command
from rewriter.evaluation.report import evaluate
from rewriter.files import replacing
from rewriter.model_folder import check_replaceable, write_manifest
from rewriter.training import mixture
from rewriter.training.calibrating import calibrate
from rewriter.training.card import write_card
from rewriter.training.credits import CREDITS
from rewriter.training.examples import Example, encode_pairs
from rewriter.training.loop import fit, make_accelerator
from rewriter.training.pointer_objective import PointerObjective
from rewriter.training.pretrained import start_model

SEED = 0
_CHECKED_PER_SET = 200  # after each epoch; calibration uses them all


def train_bundled(arguments: argparse.Namespace) -> None:
    output = arguments.output.resolve()
    check_replaceable(output)
    dev = mixture.dev_pairs(arguments.corpora)
    accelerator = make_accelerator()
    set_seed(SEED)
    objective = PointerObjective(start_model(), learning_rate=1.6e-4, batch_tokens=2600 // accelerator.num_processes)
    checked = (pair for pairs in dev.values() for pair in pairs[:: max(1, len(pairs) // _CHECKED_PER_SET)])
    sources = mixture.read_sources(arguments.corpora)

    def examples_for(epoch: int) -> list[Example]:
        pairs = mixture.epoch_pairs(sources, epoch, SEED)
        own = islice(pairs, accelerator.process_index, None, accelerator.num_processes)
        return gather_object(list(encode_pairs(objective.encode, own)))

    fit(
        objective,
        examples_for,
        list(encode_pairs(objective.encode, checked)),
        epochs=arguments.epochs,
        seed=SEED,
        workspace=output.with_name(f"{output.name}.run"),
        accelerator=accelerator,
    )
    if accelerator.is_main_process:
        publish(objective, arguments.corpora, output)


def publish(objective: PointerObjective, corpora: Path, output: Path) -> None:
    """Export, calibrate, and write the card."""
    dev = mixture.dev_pairs(corpora)
    with replacing(output) as draft:
        draft.mkdir()
        manifest = objective.write(draft)
        pooled = [pair for pairs in dev.values() for pair in pairs]
        manifest |= calibrate(draft, manifest, pooled, mixture.complete_dev_turns(corpora))
        manifest["credits"] = [credit._asdict() for credit in CREDITS]
        write_manifest(draft, manifest)
        rewriter = Rewriter.load(draft)
        reports = {name: evaluate(rewriter, pairs) for name, pairs in dev.items()}
        write_card(draft, manifest, "Trained by the project's recipe.", reports)
    print(f"Wrote {output}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="recipe", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the public corpora")
    parser.add_argument("output", type=Path, help="where the model goes")
    parser.add_argument("--epochs", type=positive_int, default=8, help="default: %(default)s")
    parser.set_defaults(run=train_bundled)
    raise SystemExit(run_command(parser))
