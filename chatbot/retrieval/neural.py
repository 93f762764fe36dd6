"""Dense retrieval and reranking with sentence-transformers, for questions that share no word with the answer."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from chatbot.documents.passage import Passage
from chatbot.retrieval.cache import Cache, digest
from rewriter.errors import ModelError, require_extra

_BATCH = 256
T = TypeVar("T")


class Embedder:
    def __init__(self, model: str, passages: Sequence[Passage], cache: Cache) -> None:
        require_extra("dense", "sentence_transformers")
        from sentence_transformers import SentenceTransformer

        self._model = load_model(SentenceTransformer, model)
        self._lock = threading.Lock()  # a tokenizer takes one call at a time
        batches = [self._embed(model, batch, cache) for batch in _batches(passages)]
        self._vectors = np.concatenate(batches)
        cache.drop_unused("dense-")

    def similarities(self, question: str) -> np.ndarray:
        """The cosine of the question with each passage."""
        with self._lock:
            vector = self._model.encode_query(question, normalize_embeddings=True, show_progress_bar=False)
        return self._vectors @ vector

    def _embed(self, model: str, texts: list[str], cache: Cache) -> np.ndarray:
        return cache.get(
            f"dense-{digest(model, texts)}.npy",
            lambda: np.asarray(self._model.encode_document(texts, normalize_embeddings=True, show_progress_bar=False)),
            np.load,
            _save_vectors,
        )


class Reranker:
    def __init__(self, model: str) -> None:
        require_extra("dense", "sentence_transformers")
        from sentence_transformers import CrossEncoder

        self._model = load_model(CrossEncoder, model)
        self._lock = threading.Lock()

    def relevance(self, question: str, passages: Sequence[Passage]) -> list[float]:
        """The probability that each passage answers the question."""
        import torch

        pairs = [(question, passage.search_text) for passage in passages]
        with self._lock:
            return self._model.predict(pairs, activation_fn=torch.nn.Sigmoid(), show_progress_bar=False).tolist()


def load_model(load: Callable[[str], T], name: str) -> T:
    try:
        return load(name)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"The model {name} could not be loaded ({cause}). Give a Hugging Face id or a folder."
        ) from None


def _batches(passages: Sequence[Passage]) -> list[list[str]]:
    """Cut where the text says so, not at fixed places, so that an edit changes one batch and not all after it."""
    batches: list[list[str]] = [[]]
    for passage in passages:
        if batches[-1] and int(digest(passage.text), 16) % _BATCH == 0:
            batches.append([])
        batches[-1].append(passage.search_text)
    return batches


def _save_vectors(vectors: np.ndarray, path: Path) -> None:
    with path.open("wb") as file:  # given a path, NumPy would add a suffix
        np.save(file, vectors)
