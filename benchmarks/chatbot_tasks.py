"""The conversations and passages on which the chatbot's benchmarks run. Not a benchmark itself."""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from benchmarks.workloads import parser_with_corpora
from chatbot import Passage
from rewriter.console import positive_int
from rewriter.corpora import canard, cast
from rewriter.corpora.common import read_json, read_lines
from rewriter.messages import as_messages, read_history


class Case(NamedTuple):
    utterance: str
    history: list[dict[str, str]]
    right: frozenset[Passage]
    answer: str  # empty where the corpus has none
    reference: str = ""  # a person's rewrite; for KdConv, the turn with the right entity named


class Task(NamedTuple):
    name: str
    passages: list[Passage]
    cases: list[Case]  # follow-up turns only


def make_parser(description: str | None, turns: int) -> argparse.ArgumentParser:
    parser = parser_with_corpora(description)
    parser.add_argument("--model", help="the rewriter (default: the bundled model)")
    parser.add_argument("--turns", type=positive_int, default=turns, help=f"seeded sample per set (default: {turns})")
    return parser


def percent(values: Sequence[float]) -> float:
    return 100 * sum(values) / max(1, len(values))


def load(folder: Path, split: str, turns: int) -> Iterator[Task]:
    readers: dict[str, list[Callable[[Path], Task]]] = {
        "dev": [canard_dev, cast_topics, lambda folder: kdconv(folder, "dev"), drcd_new_topics, canard_new_topics],
        "test": [quac, mtrag, lambda folder: kdconv(folder, "test")],
    }
    for read in readers[split]:
        task = read(folder)
        yield task._replace(cases=Random(0).sample(task.cases, min(turns, len(task.cases))))


def quac(folder: Path) -> Task:
    rows = map(json.loads, read_lines(folder / "quac/canard_test_passages.jsonl.gz"))
    return _canard("QuAC", folder, "test", {row["QuAC_dialog_id"]: row for row in rows})


def canard_dev(folder: Path) -> Task:
    """CANARD has no passages, so a dialogue's answers stand in for its passage."""
    sections = {}
    for row in read_json(folder / "canard/dev.json.gz"):  # a dialogue's last row has the most answers
        title, section, *turns = row["History"]
        answers = {str(number): text for number, text in enumerate(turns[1::2], 1) if text != "I don't know."}
        passage = "\n".join(answers.values())
        sections[row["QuAC_dialog_id"]] = {"title": title, "section": section, "passage": passage, "answers": answers}
    task = _canard("CANARD dev", folder, "dev", sections)
    return task._replace(cases=[case for case in task.cases if case.answer])


def _canard(name: str, folder: Path, split: str, sections: dict[str, Any]) -> Task:
    passages = {key: Passage(row["passage"], row["title"], row["section"]) for key, row in sections.items()}
    rows = read_json(folder / f"canard/{split}.json.gz")
    opened = {row["QuAC_dialog_id"] for row in rows if len(row["History"]) == 2}
    rows = [row for row in rows if len(row["History"]) > 2 and row["QuAC_dialog_id"] in opened]
    cases = []
    for row, pair in zip(rows, canard.read_as_chat(folder, split), strict=True):
        if (key := row["QuAC_dialog_id"]) in passages:
            answer = sections[key]["answers"].get(str(row["Question_no"]), "")
            cases.append(
                Case(pair.utterance, as_messages(pair.history), frozenset([passages[key]]), answer, pair.rewrite)
            )
    return Task(name, sorted(dict.fromkeys(passages.values()), key=lambda passage: passage.title), cases)


def mtrag(folder: Path) -> Task:
    passages: dict[str, Passage] = {}
    cases = []
    for row in map(json.loads, read_lines(folder / "mtrag/reference.jsonl.gz")):
        right = frozenset(
            passages.setdefault(
                key := found["document_id"], Passage(found["text"].strip(), found.get("title") or "", file=key)
            )
            for found in row["contexts"]
        )
        *earlier, last = row["input"]
        history = _messages([("user" if turn["speaker"] == "user" else "ai", turn["text"]) for turn in earlier])
        if history and right:
            cases.append(Case(last["text"], history, right, row["targets"][0]["text"]))
    return Task("MTRAG", list(passages.values()), cases)


def cast_topics(folder: Path) -> Task:
    """A turn's right passage is the answer that it got, which the next turn's history holds."""
    cases = []
    for year in (2021, 2022):
        pairs = cast.read(folder, year)
        answers = {pair.history[:-1]: pair.history[-1].text for pair in pairs if not pair.history[-1].is_user}
        answers = {(turns[:-1], turns[-1].text): answer for turns, answer in answers.items()}  # type: ignore[misc]
        for pair in pairs:
            if answer := answers.get((pair.history, pair.utterance)):  # type: ignore[arg-type]
                right = frozenset([Passage(answer, file=answer)])
                cases.append(Case(pair.utterance, as_messages(pair.history), right, answer, pair.rewrite))
    said = [message["content"] for case in cases for message in case.history if message["role"] == "assistant"]
    texts = dict.fromkeys(said + [case.answer for case in cases])
    return Task("CAsT 2021-22", [Passage(text, file=text) for text in texts], cases)


def kdconv(folder: Path, split: str) -> Task:
    """A passage is one attribute of one entity. The turns are questions whose reply uses a triple."""
    dialogues = [
        dialogue["messages"]
        for domain in ("film", "music", "travel")
        for dialogue in read_json(folder / f"kdconv/{domain}_{split}.json.gz")
    ]
    values: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for triple in (triple for messages in dialogues for message in messages for triple in message.get("attrs", ())):
        values[triple["name"], triple["attrname"]][triple["attrvalue"]] = None
    passages = {key: Passage("、".join(values[key]), *key) for key in sorted(values)}
    cases = []
    for messages in dialogues:
        texts = [message["message"] for message in messages]
        for index, reply in enumerate(messages[2:], 1):
            if texts[index].endswith(("？", "?")) and (triples := reply.get("attrs")):
                right = frozenset(passages[triple["name"], triple["attrname"]] for triple in triples)
                named = f"{triples[0]['name'].split('（')[0]} {texts[index]}"
                cases.append(Case(texts[index], _messages(texts[:index]), right, triples[0]["attrvalue"], named))
    return Task(f"KdConv {split}", list(passages.values()), cases)


def drcd(folder: Path, split: str) -> Task:
    """Complete questions without a history."""
    passages, cases = [], []
    for article in read_json(folder / f"drcd/DRCD_{split}.json.gz")["data"]:
        for paragraph in article["paragraphs"]:
            passages.append(Passage(paragraph["context"], article["title"]))
            right = frozenset(passages[-1:])
            cases += [Case(row["question"], [], right, row["answers"][0]["text"]) for row in paragraph["qas"]]
    return Task(f"DRCD {split}", passages, cases)


def drcd_new_topics(folder: Path) -> Task:
    return _after_other_topics(drcd(folder, "dev"))


def canard_new_topics(folder: Path) -> Task:
    task = canard_dev(folder)
    return _after_other_topics(task._replace(cases=[case._replace(utterance=case.reference) for case in task.cases]))


def _after_other_topics(task: Task) -> Task:
    """Each complete question follows an exchange on something else, where history can only mislead."""
    cases = [
        case._replace(history=_messages([other.utterance, other.answer]), reference="")
        for other, case in pairwise(Random(0).sample(task.cases, len(task.cases)))
    ]
    return Task(f"{task.name}, new topic", task.passages, cases)


def _messages(history: Sequence[Any]) -> list[dict[str, str]]:
    return as_messages(read_history(history))
