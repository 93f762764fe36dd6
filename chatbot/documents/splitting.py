"""Cut a document's headings and paragraphs into passages."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from chatbot.documents.passage import Passage
from chatbot.documents.sentences import sentence_spans, size

PASSAGE_BYTES = 700  # about 120 English words or 230 Han characters
MAX_HEADING_CHARACTERS = 200
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe]")


class Block(NamedTuple):
    text: str
    level: int = 0  # of a heading; 0 for a paragraph
    page: int | None = None


class Document(NamedTuple):
    title: str  # from the file's metadata; may be empty
    blocks: Sequence[Block]


def without_controls(text: str) -> str:
    """Text that is safe to print: an escape character would let a document command the terminal."""
    return _CONTROL.sub("", text)


def split_document(document: Document, file: str, default_title: str) -> list[Passage]:
    """Passages of whole sentences. None crosses a heading or a page."""
    blocks = [block._replace(text=without_controls(block.text).strip()) for block in document.blocks]
    blocks = [block for block in blocks if block.text]
    title = without_controls(document.title).strip()[:MAX_HEADING_CHARACTERS] or default_title
    if _opens_with_title(blocks):
        title = blocks.pop(0).text
    return [
        Passage(text, title, heading, file, page)
        for (heading, page), group in groupby(_under_headings(blocks), key=lambda pair: (pair[0], pair[1].page))
        for text in _pack("\n".join(block.text for _, block in group))
    ]


def _is_heading(block: Block) -> bool:
    return block.level > 0 and len(block.text) <= MAX_HEADING_CHARACTERS


def _opens_with_title(blocks: Sequence[Block]) -> bool:
    """Whether the first block is a heading that stands above all others."""
    if len(blocks) < 2 or not _is_heading(blocks[0]):
        return False
    return all(block.level > blocks[0].level for block in blocks[1:] if _is_heading(block))


def _under_headings(blocks: Sequence[Block]) -> Iterator[tuple[str, Block]]:
    """Each paragraph with its headings. A heading with nothing under it counts as a paragraph."""
    above: list[Block] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if _is_heading(block):
            above = [heading for heading in above if heading.level < block.level]
            if following and (not _is_heading(following) or following.level > block.level):
                above.append(block)
                continue
        yield " > ".join(heading.text for heading in above), block


def _pack(text: str) -> Iterator[str]:
    start, end, filled = 0, 0, 0
    for sentence_start, sentence_end in sentence_spans(text):
        added = size(text[sentence_start:sentence_end])
        opens_paragraph = "\n" in text[end:sentence_start]
        if filled and (filled + added > PASSAGE_BYTES or (opens_paragraph and filled > PASSAGE_BYTES * 0.6)):
            yield text[start:end]
            start, filled = sentence_start, 0
        end, filled = sentence_end, filled + added
    if filled:
        yield text[start:end]
