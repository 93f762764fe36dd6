"""Read an FAQ: a table or JSON Lines with a question and an answer in each row."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chatbot.documents.passage import Passage
from chatbot.documents.splitting import without_controls
from rewriter.errors import InputError
from rewriter.records import Record, read_records

COLUMNS = (("question", "answer"), ("questions", "answers"), ("问题", "答案"), ("問題", "答案"), ("问题", "回答"))
MAX_ROW_CHARACTERS = 50_000


def read_faq(path: Path, file: str) -> tuple[list[Passage], list[str]]:
    """The rows that can be read, and what is wrong with each of the others."""
    passages, problems = [], []
    for line, fields, problem in _records(path):
        question, answer = _question_and_answer(fields)
        if not problem and not (question and answer):
            problem = "no 'question' or no 'answer'. Give both as text."
        if len(question) + len(answer) > MAX_ROW_CHARACTERS:
            problem = f"over {MAX_ROW_CHARACTERS:,} characters. Save so long an answer as a document."
        if problem:
            problems.append(f"Skipped line {line}: {problem}")
        else:
            passages.append(Passage(answer, heading=" ".join(question.split()), file=file, is_faq=True))
    return passages, problems


def _records(path: Path) -> list[Record]:
    errors = []
    for columns in COLUMNS:
        try:
            return list(read_records(path, columns))
        except InputError as error:
            errors.append(str(error).replace(str(path), "It"))
    raise InputError(errors[0])


def _question_and_answer(fields: Mapping[str, Any]) -> tuple[str, str]:
    cells = {key.strip().lower(): str(value) for key, value in fields.items() if isinstance(value, str | int | float)}
    for question, answer in COLUMNS:
        if question in cells and answer in cells:
            return without_controls(cells[question]).strip(), without_controls(cells[answer]).strip()
    return "", ""
