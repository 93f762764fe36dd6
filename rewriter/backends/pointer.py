"""The default backend: a network that points at spans, on ONNX Runtime."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Any

from rewriter.messages import Turn
from rewriter.model_folder import damaged
from rewriter.pointer.calibration import Curve
from rewriter.pointer.edits import make_edits
from rewriter.pointer.embeddings import EMBEDDINGS, Embeddings
from rewriter.pointer.features import make_features
from rewriter.pointer.graphs import Graphs
from rewriter.pointer.language import is_supported, language_of
from rewriter.pointer.search import search
from rewriter.pointer.vocabulary import VOCABULARY, Vocabulary
from rewriter.pointer.window import choose_window
from rewriter.result import Result, apply_edits


class PointerBackend:
    name = "pointer"

    def __init__(self, folder: Path, manifest: dict[str, Any], threshold: float | None, threads: int) -> None:
        self._folder, self._threads = folder, threads
        try:
            self._words = list(manifest["words"])
            self._thresholds = {
                language: float(manifest["threshold"][language] if threshold is None else threshold)
                for language in ("zh", "en")
            }
            self._edited, self._unchanged = (Curve(*manifest["calibration"][kind]) for kind in ("edited", "unchanged"))
            self._vocabulary = Vocabulary.read(folder / VOCABULARY)
            self._embeddings = Embeddings.read(folder / EMBEDDINGS)
            self._graphs = Graphs(folder, threads)
        except Exception as error:  # tokenizers and ONNX Runtime raise bare Exceptions
            raise damaged(folder, error) from error

    def rewrite(self, utterance: str, history: Sequence[Turn]) -> Result:
        window = choose_window(utterance, history, self._vocabulary)
        if not any(entry.is_word for entry in window[-1].entries):
            return Result(utterance, False, 1.0, note="no words")
        if not is_supported(window[-1].units, history):
            return Result(utterance, False, 0.0, note="unsupported language")
        features = make_features(window, self._vocabulary)
        pair_scores, scorer = self._graphs.encode(self._embeddings.look_up(features.tokens), features)
        threshold = self._thresholds[language_of(utterance)]
        actions, probability = search(features, pair_scores, scorer, self._words, threshold)
        edits = make_edits(actions, features, utterance, self._words) if actions else ()
        text = apply_edits(utterance, edits)
        if text == utterance:
            return Result(utterance, False, self._unchanged(probability))
        return Result(text, True, self._edited(probability), edits)

    def single_threaded(self) -> "PointerBackend":
        if self._threads == 1:
            return self
        twin = copy(self)
        twin._graphs, twin._threads = Graphs(self._folder, 1), 1
        return twin
