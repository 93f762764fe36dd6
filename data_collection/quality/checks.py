"""Judge the answer to a check task by required and forbidden words."""

from typing import TypedDict

from data_collection.quality.agreement import Verdict
from rewriter.units import unit_keys


class Rule(TypedDict):
    unchanged: bool
    must: list[list[str]]  # one phrase of each inner list
    must_not: list[str]


def passes(rule: Rule, verdict: Verdict, rewrite: str) -> bool:
    if rule["unchanged"]:
        return verdict == "complete"
    text = _spaced(rewrite)
    return (
        verdict == "rewritten"
        and all(any(_spaced(phrase) in text for phrase in choices) for choices in rule["must"])
        and not any(_spaced(phrase) in text for phrase in rule["must_not"])
    )


def _spaced(text: str) -> str:
    """A form in which a substring can only be a run of whole words."""
    return f" {' '.join(unit_keys(text))} "
