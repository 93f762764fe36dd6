"""The options that choose a model, for every command that rewrites."""

import argparse
import os

from rewriter.api import FALLBACK_BELOW, Rewriter
from rewriter.console import probability
from rewriter.errors import InputError

LLM_KEY_VARIABLE = "REWRITER_LLM_API_KEY"


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", help="a model folder or a Hugging Face id (default: the bundled model)")
    group.add_argument(
        "--threshold",
        type=probability,
        help="how sure the model must be that a turn needs an edit, from 0 to 1 (default: the model's own)",
    )
    group.add_argument(
        "--fallback-url",
        metavar="URL",
        help=f"an OpenAI-compatible endpoint to ask on unsure turns; its key is read from {LLM_KEY_VARIABLE}",
    )
    group.add_argument("--fallback-model", metavar="NAME", help="the model to ask for at that endpoint")
    group.add_argument(
        "--fallback-below",
        type=probability,
        default=FALLBACK_BELOW,
        metavar="CONFIDENCE",
        help="ask the endpoint under this confidence (default: %(default)s)",
    )


def load_rewriter(arguments: argparse.Namespace, threads: int | None = None) -> Rewriter:
    if bool(arguments.fallback_url) != bool(arguments.fallback_model):
        raise InputError("--fallback-url and --fallback-model go together. Give both or neither.")
    rewriter = Rewriter.load(arguments.model, threshold=arguments.threshold, threads=threads)
    if not arguments.fallback_url:
        return rewriter
    key = os.environ.get(LLM_KEY_VARIABLE)
    fallback = Rewriter.from_endpoint(arguments.fallback_url, arguments.fallback_model, api_key=key)
    return rewriter.with_fallback(fallback, below=arguments.fallback_below)
