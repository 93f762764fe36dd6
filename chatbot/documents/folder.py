"""Find the documents under a path, and read each by its format."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from chatbot.documents.faq import read_faq
from chatbot.documents.markup import read_docx, read_html, read_markdown
from chatbot.documents.passage import Passage
from chatbot.documents.pdf import read_pdf
from chatbot.documents.plain import read_text
from chatbot.documents.splitting import split_document, without_controls
from rewriter.errors import InputError

MAX_FILE_BYTES = 200_000_000
_READERS = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_text,
    ".html": read_html,
    ".htm": read_html,
    ".pdf": read_pdf,
    ".docx": read_docx,
}
SUFFIXES = (*_READERS, ".csv", ".tsv", ".jsonl")
FORMATS = "Markdown, text, HTML, PDF, DOCX, or an FAQ as CSV or JSON Lines"


class File(NamedTuple):
    path: Path
    name: str  # as shown in sources: relative to the folder


class Contents(NamedTuple):
    passages: list[Passage]
    problems: list[str]  # each names its file


def find_files(paths: Iterable[Path]) -> tuple[list[File], list[str]]:
    """The files of a format that is read, and a line about each kind that is not. Hidden ones are left out."""
    files: list[File] = []
    problems: list[str] = []
    others: dict[str, list[str]] = defaultdict(list)
    for root in paths:
        if not root.exists():
            raise InputError(f"{root} does not exist. Give a folder of documents, or one document.")
        for path in _walk(root, problems) if root.is_dir() else [root]:
            name = without_controls(path.relative_to(root).as_posix() if root.is_dir() else path.name)
            if path.suffix.lower() in SUFFIXES:
                files.append(File(path, name))
            else:
                others[path.suffix.lower()].append(name)
    for first, *rest in others.values():
        names = f"{first} and {len(rest):,} more of its kind" if rest else first
        problems.append(f"{names}: This format is not read. Use {FORMATS}.")
    return files, problems


def check_readable(file: File) -> None:
    """Raises InputError or OSError, before any time is spent on the file."""
    if not file.path.is_file():
        raise InputError("It is a broken link or not a regular file. Remove it.")
    if file.path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"It is over {MAX_FILE_BYTES:,} bytes. Split it into smaller files.")


def read_file(file: File) -> Contents:
    """Never raises for a bad file: its problems say what to do."""
    try:
        check_readable(file)
        if reader := _READERS.get(file.path.suffix.lower()):
            title = Path(file.name).stem.replace("_", " ").replace("-", " ")
            passages, problems = split_document(reader(file.path), file.name, title), list[str]()
        else:
            passages, problems = read_faq(file.path, file.name)
        if not passages and not problems:
            problems = ["It holds no text."]
    except Exception as error:  # each parser has errors of its own, and one file must not stop the rest
        passages, problems = [], [_explain(error)]
    return Contents(passages, [without_controls(f"{file.name}: {problem}") for problem in problems])


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, UnicodeDecodeError):
        return "It is not UTF-8 text. Save it as UTF-8."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}. Check its permissions."
    return f"It is damaged, locked with a password or misnamed ({str(error)[:120]}). Save it again."


def _walk(root: Path, problems: list[str]) -> Iterator[Path]:
    def report(error: OSError) -> None:
        problems.append(f"{error.filename}: {_explain(error)}")

    for folder, folders, names in os.walk(root, onerror=report):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        links = (Path(folder, name) for name in folders if Path(folder, name).is_symlink())
        problems += [
            f"{link.relative_to(root)}: Links to folders are not followed. Give its path too." for link in links
        ]
        # "~$" marks the lock file of a document that is open in Word.
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
