"""Find the sentences of Chinese and English text."""

import re
from collections.abc import Iterator

MAX_SENTENCE_BYTES = 900
_END = re.compile(r"""[。！？]+[”’」』）)]*|[.!?]+["'”’)\]]*(?=\s+[^\sa-z]|[\u4e00-\u9fff])|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Mt|No|Inc|Ltd|Co|Fig|vs|approx|e\.g|i\.e)|(?:^|\n)\d{1,2})\.\Z"
)
_PAUSE = re.compile(r".*[，；、,;]|.*\s", re.DOTALL)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence. A line break ends one, and a very long one is cut at a pause."""
    start = 0
    for mark in _END.finditer(text):
        if not _ABBREVIATION.search(text, max(0, mark.end() - 8), mark.end()):
            yield from _bounded(text, start, mark.end())
            start = mark.end()
    yield from _bounded(text, start, len(text))


def size(text: str) -> int:
    """UTF-8 bytes, which weigh a Han character as three letters: about what it says."""
    return len(text.encode(errors="replace"))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        piece = text[start : min(end, start + MAX_SENTENCE_BYTES)]
        if size(piece) > MAX_SENTENCE_BYTES:
            piece = piece[: MAX_SENTENCE_BYTES // 4]
        if start + len(piece) < end and (pause := _PAUSE.match(piece)):
            piece = pause[0]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start += len(piece)
