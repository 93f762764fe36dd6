"""Write a model's card."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rewriter.evaluation.metrics import METRICS
from rewriter.evaluation.report import Report
from rewriter.model_folder import CARD

_SHOWN = ("exact_match", "bleu", "added_f1", "complete_edited")
_LIMITS = {
    "pointer": [
        "It works in Chinese and English. It returns a turn in another language unchanged.",
        "It copies from the conversation and adds a few linking words, so it cannot inflect or paraphrase.",
        "It reads a window of the last 32 turns, with long answers trimmed, and edits only the end of a long turn.",
        "It can pick the wrong referent. Its confidence says how likely that is, on text like its dev data.",
    ],
    "seq2seq": [
        "It writes freely, so it can add words that nobody said. Its confidence is not calibrated.",
        "It returns a turn unchanged if the turn is long or has characters that its vocabulary lacks.",
    ],
}


def write_card(folder: Path, manifest: Mapping[str, Any], origin: str, reports: Mapping[str, Report]) -> None:
    credits = [[credit["data"], credit["authors"], credit["licence"]] for credit in manifest["credits"]]
    figures = [
        [name, f"{report.pairs:,}", *(str(report.model[metric] or "-") for metric in _SHOWN)]
        for name, report in reports.items()
    ]
    sections = [
        "# Utterance rewriter model",
        f"It rewrites a chat's latest turn so that it stands alone. {origin}\nOpen this folder with `Rewriter.load`.",
        "## What it was made from",
        _table([["Source", "Authors", "Licence"], *credits]),
        "## Figures",
        "Percentages with 95% intervals, measured on the files in this folder as `rewriter evaluate` does.",
        _table([["Data", "Pairs", *(METRICS[metric] for metric in _SHOWN)], *figures]),
        "## Limits",
        "\n".join(f"- {limit}" for limit in _LIMITS[manifest["kind"]]),
    ]
    (folder / CARD).write_text("\n\n".join(sections) + "\n", encoding="utf-8")


def _table(rows: list[list[str]]) -> str:
    escapes = str.maketrans({mark: f"\\{mark}" for mark in "\\|<[*`"} | {"\n": " "})
    lines = [[cell.translate(escapes) for cell in row] for row in rows]
    lines.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
