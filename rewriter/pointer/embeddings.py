"""The frozen word embeddings, in int8 with one scale a row."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

EMBEDDINGS = "embeddings.npz"


class Embeddings(NamedTuple):
    rows: np.ndarray
    scales: np.ndarray

    @classmethod
    def quantise(cls, table: np.ndarray) -> "Embeddings":
        scales = np.abs(table).max(axis=1, keepdims=True).clip(min=1e-8) / 127
        return cls(np.round(table / scales).astype(np.int8), scales.astype(np.float32))

    @classmethod
    def read(cls, path: Path) -> "Embeddings":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["rows"], arrays["scales"])

    def write(self, path: Path) -> None:
        np.savez(path, rows=self.rows, scales=self.scales)

    def look_up(self, tokens: np.ndarray) -> np.ndarray:
        """For each token, the mean of its piece's and its word's vector."""
        piece, word = tokens[..., 0], tokens[..., 1]
        return self.rows[piece] * (self.scales[piece] / 2) + self.rows[word] * (self.scales[word] / 2)
