"""Run a rewriter over pairs, and report its scores and its worst errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

from rewriter.api import Rewriter
from rewriter.evaluation.metrics import METRICS, Scores, added_words, rouge_l, score
from rewriter.pairs import Pair
from rewriter.result import Result

_SHOWN_TURNS = 4
_SHOWN_CHARACTERS = 160


@dataclass(frozen=True)
class Report:
    pairs: int
    complete: int
    model: Scores
    unchanged: Scores
    bleu_signature: str
    errors: list[tuple[Pair, Result]]

    def to_dict(self) -> dict[str, Any]:
        def fields(scores: Scores) -> dict[str, Any]:
            return {name: score._asdict() if score else None for name, score in scores.items()}

        return {
            "pairs": self.pairs,
            "complete_turns": self.complete,
            "model": fields(self.model),
            "unchanged": fields(self.unchanged),
            "bleu_signature": self.bleu_signature,
            "errors": [
                {
                    "history": pair.turn[1],
                    "utterance": pair.utterance,
                    "rewrite": pair.rewrite,
                    "result": result.to_dict(),
                }
                for pair, result in self.errors
            ],
        }

    def to_text(self) -> str:
        rows = [("", "Model", "Unchanged")]
        rows += [
            (title, str(self.model[name] or "-"), str(self.unchanged[name] or "-")) for name, title in METRICS.items()
        ]
        return "\n".join(
            [
                f"{self.pairs:,} pairs, {self.complete:,} of them complete turns. Percentages, with 95% intervals.\n",
                *(f"{title:<24}{model:<21}{unchanged}" for title, model, unchanged in rows),
                f"\nBLEU signature: {self.bleu_signature}",
                *(_describe_error(pair, result) for pair, result in self.errors),
            ]
        )


def evaluate(rewriter: Rewriter, pairs: Sequence[Pair], worst: int = 0) -> Report:
    results = rewriter.rewrite_many(pair.turn for pair in tqdm(pairs, unit="turn", leave=False, disable=None))
    model, signature = score(pairs, [result.text for result in results])
    unchanged, _ = score(pairs, [pair.utterance for pair in pairs])
    errors = sorted(zip(pairs, results, strict=True), key=_harm, reverse=True)[:worst] if worst else []
    errors = [(pair, result) for pair, result in errors if rouge_l(result.text, pair.rewrite) < 1]
    return Report(len(pairs), sum(pair.is_complete for pair in pairs), model, unchanged, signature, errors)


def _harm(outcome: tuple[Pair, Result]) -> float:
    """Wrong words do more harm than missing ones, and both do more when the model was sure."""
    pair, result = outcome
    wrong = added_words(pair.utterance, result.text) - added_words(pair.utterance, pair.rewrite)
    return (1 - rouge_l(result.text, pair.rewrite)) * (1 + bool(wrong)) * (1 + result.confidence)


def _describe_error(pair: Pair, result: Result) -> str:
    shown = pair.history[-_SHOWN_TURNS:]
    lines = [("user" if turn.is_user else "assistant", turn.text[:_SHOWN_CHARACTERS]) for turn in shown]
    lines += [
        ("utterance", pair.utterance),
        ("reference", pair.rewrite),
        (f"got ({result.confidence:.2f})", result.text),
    ]
    return "".join(f"\n{label:>10}  {' '.join(text.split())}" for label, text in lines)
