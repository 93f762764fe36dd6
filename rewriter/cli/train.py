"""`rewriter train`: fine-tune a model on pairs."""

import argparse
from pathlib import Path
from typing import Any

from rewriter.console import positive_int, probability
from rewriter.errors import require_extra


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "train",
        help="fine-tune a model on your pairs",
        description="Fine-tune a model on your pairs. After a kill, the same command resumes.",
    )
    parser.add_argument(
        "pairs",
        nargs="+",
        type=Path,
        metavar="PAIRS",
        help="JSON Lines, CSV or TSV with history, utterance and rewrite",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="where the model goes")
    parser.add_argument(
        "--base",
        metavar="MODEL",
        help="a model folder or a Hugging Face encoder-decoder to start from (default: the bundled model)",
    )
    parser.add_argument("--dev", type=Path, metavar="PAIRS", help="dev pairs (default: a tenth is held out)")
    parser.add_argument("--epochs", type=positive_int, default=3, help="default: %(default)s")
    parser.add_argument(
        "--learning-rate",
        type=probability,
        metavar="RATE",
        help="the peak (default: 5e-5, or 3e-4 for a Hugging Face encoder-decoder)",
    )
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    require_extra("train", "torch", "transformers", "datasets", "accelerate", "onnxscript", "opencc")
    from rewriter.training.job import read_job

    job = read_job(
        arguments.pairs,
        arguments.dev,
        arguments.output,
        base=arguments.base,
        epochs=arguments.epochs,
        learning_rate=arguments.learning_rate,
        seed=arguments.seed,
    )
    # After the files are checked, since importing torch takes seconds.
    from rewriter.training.fine_tuning import fine_tune

    fine_tune(job)
