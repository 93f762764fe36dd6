"""The turns that the speed, HTTP and memory benchmarks share."""

import argparse
import platform
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from rewriter.api import available_cores
from rewriter.corpora import canard, cast, rewrite
from rewriter.corpora.common import read_json
from rewriter.messages import as_messages
from rewriter.pairs import Pair

ENGLISH_CHAT, CHINESE_CHAT, ENGLISH_RAG, CHINESE_RAG = "English chat", "Chinese chat", "English RAG", "Chinese RAG"


def parser_with_corpora(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of public corpora")
    return parser


def load_workloads(folder: Path, turns: int) -> dict[str, list[Pair]]:
    """A seeded sample of follow-up turns from CANARD dev, REWRITE dev and CAsT 2021, whose answers are passages.

    No Chinese corpus has both rewrites and long answers, so that workload is constructed: REWRITE dev, with a
    CMRC 2018 passage added to the last answer.
    """
    chinese = rewrite.read(folder, "dev")
    articles = read_json(folder / "cmrc2018/cmrc2018_dev.json.gz")["data"]
    passages = (article["paragraphs"][0]["context"] for article in articles)
    workloads = {
        ENGLISH_CHAT: canard.read_as_chat(folder, "dev"),
        CHINESE_CHAT: chinese,
        ENGLISH_RAG: cast.read(folder, 2021),
        CHINESE_RAG: list(map(_with_passage, chinese, passages)),
    }
    return {name: Random(0).sample(pairs, min(turns, len(pairs))) for name, pairs in workloads.items()}


def as_row(pair: Pair) -> dict[str, Any]:
    """The arguments of `rewrite`, the body of a request, and a row of a pair file."""
    return {"utterance": pair.utterance, "history": as_messages(pair.history)}


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.processor())}, {available_cores()} cores, Python {platform.python_version()}"


def _with_passage(pair: Pair, passage: str) -> Pair:
    *earlier, last = pair.history
    return replace(pair, history=(*earlier, last._replace(text=f"{last.text}。{passage}")))
