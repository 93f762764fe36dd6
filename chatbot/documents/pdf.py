"""Read a PDF. Headings are told by the size of their type."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pypdfium2

from chatbot.documents.plain import join_lines, unwrap
from chatbot.documents.splitting import Block, Document
from rewriter.errors import InputError

_HEADING_SCALE = 1.14
_PDFIUM = threading.Lock()  # the library is not thread-safe


class _Line(NamedTuple):
    text: str
    type_size: float
    page: int


def read_pdf(path: Path) -> Document:
    with _PDFIUM, closing(pypdfium2.PdfDocument(path)) as pdf:
        lines = [line for number in range(len(pdf)) for line in _lines(pdf, number)]
    if not lines:
        raise InputError("It holds no text. If it is a scan, run OCR on it first.")
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.type_size] += len(line.text)
    body = characters.most_common(1)[0][0]
    larger = sorted((type_size for type_size in characters if type_size > body * _HEADING_SCALE), reverse=True)
    levels = {type_size: level for level, type_size in enumerate(larger, 1)}
    blocks = []
    for (level, page), group in groupby(lines, key=lambda line: (levels.get(line.type_size, 0), line.page)):
        texts = [line.text for line in group]
        blocks += [Block(text, level, page) for text in ([join_lines("\n".join(texts))] if level else unwrap(texts))]
    return Document("", blocks)  # the title in a PDF's metadata is too often that of a template


def _lines(pdf: pypdfium2.PdfDocument, number: int) -> Iterator[_Line]:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
        for line in re.finditer(r"\S[^\r\n]*", text.get_text_range()):
            index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(text, line.start())
            matrix = pypdfium2.raw.FS_MATRIX()
            pypdfium2.raw.FPDFText_GetMatrix(text, index, matrix)
            type_size = pypdfium2.raw.FPDFText_GetFontSize(text, index) * abs(complex(matrix.c, matrix.d))
            yield _Line(line[0], round(type_size, 1), number + 1)
