"""Read plain text, whose lines may be wrapped."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from chatbot.documents.sentences import size
from chatbot.documents.splitting import Block, Document

LIST_ITEM = re.compile(r"\s*(?:[-*•] |\d{1,2}(?:[.)] |、))")
_CHINESE = r"[\u3000-\u9fff\uff00-\uffef]"
_BREAK_IN_CHINESE = re.compile(rf"(?<={_CHINESE})[ \t\r]*\n\s*(?={_CHINESE})")
_FIELD = re.compile(r"\s*\w[\w ]{0,24}(?:: |：)")
_UNDERLINE = re.compile(r"^[ \t]*[-=]{3,}[ \t]*$", re.MULTILINE)
_SHORT_LINE_BYTES = 50


def read_text(path: Path) -> Document:
    text = _UNDERLINE.sub("", path.read_text(encoding="utf-8-sig"))
    blocks: list[Block] = []
    for stretch in re.split(r"\n\s*\n", text.strip()):
        paragraphs = list(unwrap(stretch.splitlines()))
        for index, paragraph in enumerate(paragraphs):
            is_heading = _could_be_heading(paragraph) and not any(map(_could_be_heading, paragraphs[1:2]))
            blocks.append(Block(paragraph, (2 if blocks else 1) if index == 0 and is_heading else 0))
    return Document("", blocks)


def join_lines(text: str) -> str:
    """One line. A break between Chinese characters leaves no space."""
    return " ".join(_BREAK_IN_CHINESE.sub("", text).split())


def unwrap(lines: Sequence[str]) -> Iterator[str]:
    """Paragraphs. A line that stops well short of the longest ends one, and a list item or field starts one."""
    full = max(_SHORT_LINE_BYTES, 0.7 * min(150, max(map(size, lines), default=0)))
    paragraph: list[str] = []
    for line in lines:
        is_short = bool(paragraph) and size(paragraph[-1]) < full and not line.lstrip()[:1].islower()
        if paragraph and (is_short or LIST_ITEM.match(line) or _FIELD.match(line)):
            yield join_lines("\n".join(paragraph))
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield join_lines("\n".join(paragraph))


def _could_be_heading(line: str) -> bool:
    is_short = size(line) <= _SHORT_LINE_BYTES + 10 and line[-1:] not in ".!。！,，;；:："
    return is_short and not LIST_ITEM.match(line) and not _FIELD.match(line)
