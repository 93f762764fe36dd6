"""Read HTML, and Markdown and DOCX by way of HTML."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import mammoth
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

from chatbot.documents.plain import join_lines
from chatbot.documents.splitting import Block, Document
from rewriter.errors import InputError

MAX_DOCX_XML_BYTES = 100_000_000
_NOT_CONTENT = "script, style, noscript, template, svg, nav, aside[role], button, select, body > footer, [hidden]"
_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "img", "ins", "kbd", "label"}
    | {"mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w-]*:.{0,5000}?\n)---[ \t]*\n", re.DOTALL)
_TITLE_FIELD = re.compile(r"""^title: *["']?(.*?)["']?$""", re.MULTILINE)
# Word's Title style stands above its Heading 1.
_DOCX_STYLES = "\n".join(
    ["p[style-name='Title'] => h1:fresh"]
    + [f"p[style-name='Heading {level}'] => h{level + 1}:fresh" for level in range(1, 6)]
)


def read_html(path: Path) -> Document:
    return _read(LexborHTMLParser(path.read_bytes(), encoding=True))


def read_markdown(path: Path) -> Document:
    text, title = path.read_text(encoding="utf-8-sig"), ""
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], "".join(_TITLE_FIELD.findall(front[1])[:1])
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return Document(title, _read(LexborHTMLParser(html)).blocks)


def read_docx(path: Path) -> Document:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename) > MAX_DOCX_XML_BYTES:
            raise InputError(f"It unpacks to over {MAX_DOCX_XML_BYTES:,} bytes. Split it into smaller files.")
    with path.open("rb") as file:
        html = mammoth.convert_to_html(file, style_map=_DOCX_STYLES, convert_image=lambda image: []).value
    return _read(LexborHTMLParser(html))


def _read(page: LexborHTMLParser) -> Document:
    title = page.css_first("head > title")
    for node in reversed(page.css(_NOT_CONTENT)):
        node.decompose()
    root = page.css_first("main") or page.body
    return Document(join_lines(title.text()) if title else "", list(_blocks(root)) if root else [])


def _blocks(node: LexborNode) -> Iterator[Block]:
    if node.tag in _LEVELS:
        yield Block(join_lines(node.text()).rstrip("¶ "), _LEVELS[node.tag])
    elif node.tag == "pre":
        yield Block(node.text())
    elif node.tag == "table" and not node.css_first("td table, h1, h2, h3"):  # not one that lays out a page
        yield from _rows(node)
    else:
        yield from _children(node)


def _children(node: LexborNode) -> Iterator[Block]:
    inline: list[str] = []
    items = 0
    for child in node.iter(include_text=True):
        if child.is_text_node or (child.tag in _INLINE and not child.css_first("p, div, br")):
            inline.append(child.text())
        elif child.is_element_node:
            yield Block(join_lines("".join(inline)))
            inline.clear()
            blocks = [block for block in _blocks(child) if block.text]
            if child.tag == "li" and blocks and not blocks[0].level:
                items += 1
                blocks[0] = Block(f"{items}. {blocks[0].text}" if node.tag == "ol" else f"• {blocks[0].text}")
            yield from blocks
    yield Block(join_lines("".join(inline)))


def _rows(table: LexborNode) -> Iterator[Block]:
    """A row is one line that names its columns, so that it can be found and quoted alone."""
    rows = [
        [" ".join(filter(None, (block.text for block in _children(cell)))) for cell in row.css("th, td")]
        for row in table.css("tr")
    ]
    first = table.css_first("tr")
    # Two columns without header cells are names and values.
    has_header = first is not None and len(rows) > 1 and (len(rows[0]) > 2 or not first.css_first("td"))
    header = rows.pop(0) if has_header else []
    for cells in rows:
        if len(cells) == len(header):
            named = (f"{name}: {cell}" if name else cell for name, cell in zip(header, cells, strict=True) if cell)
            yield Block("; ".join(named))
        else:
            yield Block((": " if len(cells) == 2 else "; ").join(filter(None, cells)))
