"""A pointer model in the form that training changes."""

from dataclasses import dataclass

from rewriter.pointer.embeddings import Embeddings
from rewriter.pointer.vocabulary import Vocabulary
from rewriter.training.network import PointerNetwork, Shape


@dataclass
class TrainableModel:
    network: PointerNetwork
    shape: Shape
    vocabulary: Vocabulary
    embeddings: Embeddings
    words: list[str]  # what the decoder may write without copying
