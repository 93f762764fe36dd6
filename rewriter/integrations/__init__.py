"""Adapters, one framework a module. Importing this package imports none of the frameworks."""

from functools import cache

from rewriter.api import Rewriter
from rewriter.errors import InputError


def chosen_rewriter(rewriter: Rewriter | None) -> Rewriter:
    """By default the bundled model, loaded once: apps often build a chain or an engine for each chat."""
    if rewriter is not None and not isinstance(rewriter, Rewriter):
        raise InputError(f"rewriter is {type(rewriter).__name__}. Pass Rewriter.load(...), or leave it out.")
    return rewriter or _bundled()


@cache
def _bundled() -> Rewriter:
    return Rewriter.load()
