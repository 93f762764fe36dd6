"""Map units to the encoder's pieces."""

import json
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tokenizers.models import Unigram

from rewriter.units import has_han, is_word, unit_key

VOCABULARY = "vocabulary.json"
START, PADDING, SEPARATOR, UNKNOWN = range(4)
_WORD_MARK = "▁"
_MAX_PIECES_PER_UNIT = 6
_MAX_UNIT_CHARACTERS = 48


class Entry(NamedTuple):
    key: str  # equal for units that differ only in case, width or Chinese script
    pieces: tuple[int, ...]
    is_han: bool
    is_word: bool


class Vocabulary:
    def __init__(self, pieces: list[str], scores: list[float], traditional: str, simplified: str) -> None:
        self.fields = {
            "pieces": pieces,
            "scores": scores,
            "traditional": traditional,
            "simplified": simplified,
        }
        self._model = Unigram(list(zip(pieces, scores, strict=True)), UNKNOWN, False)
        # The network reads both scripts as one, so what it learns in either holds in the other.
        self._to_simplified = str.maketrans(traditional, simplified)
        self._cached_entry = lru_cache(maxsize=32768)(self._entry)

    @classmethod
    def read(cls, path: Path) -> "Vocabulary":
        return cls(**json.loads(path.read_bytes()))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self.fields, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")

    def entry(self, unit: str) -> Entry:
        return self._cached_entry(unit[:_MAX_UNIT_CHARACTERS])

    def han_words(self, run: str) -> list[tuple[int, int]]:
        """Segment a run of Han keys into words: the piece and the length of each."""
        return [(token.id, len(token.value)) for token in self._model.tokenize(run)]

    def _entry(self, unit: str) -> Entry:
        unit = unit.encode(errors="replace").decode()  # the tokenizer rejects lone surrogates
        if has_han(unit[0]):
            key = unit_key(unit[0])[0].translate(self._to_simplified)
            return Entry(key, (self._model.tokenize(key)[0].id,), True, True)
        text = unicodedata.normalize("NFKC", unit).replace("’", "'").strip("`") or unit
        if text[0].isalnum():
            text = _WORD_MARK + text
        pieces = [token.id for token in self._model.tokenize(text.replace(" ", _WORD_MARK))]
        if len(pieces) > _MAX_PIECES_PER_UNIT:
            pieces[_MAX_PIECES_PER_UNIT - 1 : -1] = []
        return Entry(unit_key(unit), tuple(pieces), False, is_word(unit))
