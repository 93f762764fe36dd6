"""Read check tasks: turns with the words that a right answer must and must not hold."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from data_collection.intake.logs import Conversation, Report, file_records, read_conversation
from data_collection.quality.checks import Rule
from data_collection.store.tasks import storable
from rewriter.errors import InputError
from rewriter.pair_files import TURN_COLUMNS


def read_checks(path: Path, report: Report) -> Iterator[Conversation]:
    for record in file_records(path, TURN_COLUMNS):
        try:
            if record.problem:
                raise InputError(record.problem)
            conversation = read_conversation(path, record)
            last = len(conversation.turns) - 1
            if last < conversation.first_task or not conversation.turns[last].is_user:
                raise InputError("a check needs a history and then a user's turn.")
            conversation.first_task, conversation.rule = last, _rule(record.fields)
            yield conversation
        except InputError as error:
            report(f"{path}, line {record.line}: {error}")


def _rule(fields: dict[str, Any]) -> Rule:
    rule = Rule(
        unchanged=str(fields.get("unchanged")).strip().lower() == "true",
        must=[_phrases(choices, "must") for choices in _listed(fields.get("must"))],
        must_not=_phrases(fields.get("must_not"), "must_not"),
    )
    if rule["unchanged"] == bool(rule["must"] or rule["must_not"]) or not all(rule["must"]):
        raise InputError("""a check needs either "unchanged": true, or phrases under "must" or "must_not".""")
    return rule


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        raise InputError("a list of phrases is written as text. Give the checks as JSON Lines.")
    return [] if value in (None, "") else value if isinstance(value, list) else [value]


def _phrases(value: Any, key: str) -> list[str]:
    if not all(isinstance(phrase, str) and phrase.strip() for phrase in _listed(value)):
        raise InputError(f"{key!r} must be a list of phrases, each in quotes and none empty.")
    return [storable(phrase) for phrase in _listed(value)]
