"""`rewriter evaluate`: score a model on a pair file or a public corpus."""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from rewriter.cli.options import add_model_options, load_rewriter
from rewriter.console import positive_int
from rewriter.corpora.named import CORPORA, read_named
from rewriter.errors import InputError
from rewriter.files import replacing
from rewriter.pair_files import read_pairs


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="score a model on pairs",
        description="Score a model, beside the baseline of leaving every turn unchanged.",
    )
    parser.add_argument("pairs", metavar="PAIRS", help=f"a pair file, or one of: {', '.join(CORPORA)}")
    parser.add_argument("--corpora", type=Path, metavar="FOLDER", help="the folder that holds the public corpora")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the report as JSON")
    parser.add_argument("--errors", type=positive_int, default=0, metavar="N", help="also show the N worst errors")
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from rewriter.evaluation.report import evaluate

    path = Path(arguments.pairs)
    if arguments.pairs in CORPORA and not path.is_file():
        pairs = read_named(arguments.pairs, arguments.corpora)
    else:
        pairs = list(read_pairs(path))
    if not pairs:
        raise InputError(f"{path} holds no pairs. Give rows with history, utterance and rewrite.")
    if arguments.json and arguments.json.resolve() == path.resolve():
        raise InputError(f"--json would overwrite {path}. Choose another file.")
    with ExitStack() as stack:
        draft = arguments.json and stack.enter_context(replacing(arguments.json))
        report = evaluate(load_rewriter(arguments), pairs, worst=arguments.errors)
        if draft:
            draft.write_text(json.dumps(report.to_dict(), ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    print(report.to_text())
