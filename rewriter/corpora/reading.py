"""Pairs derived from CMRC 2018 (Cui et al.) and DRCD dev (Shao et al.): questions that name a passage's title."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import regex

from rewriter.corpora.common import make_pair, read_json
from rewriter.pairs import Pair

_FILES = ("cmrc2018/cmrc2018_dev", "cmrc2018/cmrc2018_trial", "drcd/DRCD_dev")
_PERSON = regex.compile(r"出生|[，）]字|[演球议議][员員]|歌手|作家|政治人物|[学學]家")


def read(folder: Path) -> list[Pair]:
    random = Random(0)
    return [
        pair
        for name in _FILES
        for article in read_json(folder / f"{name}.json.gz")["data"]
        for pair in _article_pairs(article, random)
    ]


def _article_pairs(article: dict[str, Any], random: Random) -> Iterator[Pair]:
    title, opening = article["title"], article["paragraphs"][0]["context"]
    pronoun = "它"
    if _PERSON.search(opening[:80]):
        pronoun = "她" if "她" in opening or "女" in opening[:80] else "他"
    exchanges = [
        (row["question"], random.choice([str(row["answers"][0]["text"])] * 3 + [paragraph["context"][:120]]))
        for paragraph in article["paragraphs"]
        for row in paragraph["qas"]
        if row["question"].count(title) == 1 and len(row["question"]) < 40
    ]
    subject = regex.compile(rf"《?{regex.escape(title)}》?(?=(的)|[是在有于於为為被主分位属屬出什哪曾一])")
    for history, (question, _) in pairwise(exchanges):
        found = subject.match(question)
        if not found or random.random() < 0.2:
            yield make_pair(history, question, question)
        elif random.random() < 0.5:
            yield make_pair(history, pronoun + question[found.end() :], question)
        else:
            yield make_pair(history, question[found.end() + bool(found[1]) :], question)
