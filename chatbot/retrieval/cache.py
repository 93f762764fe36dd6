"""Index documents, reusing what an earlier run worked out for the files that have not changed."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

import bm25s
import platformdirs
from tqdm import tqdm

from chatbot.documents.folder import FORMATS, Contents, File, check_readable, find_files, read_file
from chatbot.documents.passage import Passage
from chatbot.documents.pronouns import resolve_pronouns
from chatbot.retrieval.index import Index
from rewriter import Edit, InputError, Rewriter
from rewriter.files import replacing

FORMAT_VERSION = 1  # raise it with any change to passages or terms
T = TypeVar("T")
_log = logging.getLogger("chatbot")


class Cache:
    """Entries are named after all that they depend on, so none is ever stale. Without a folder it keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._used: set[str] = set()

    @classmethod
    def for_documents(cls, paths: Sequence[Path]) -> "Cache":
        root = os.environ.get("REWRITER_CACHE") or platformdirs.user_cache_dir("utterance-rewriter")
        return cls(Path(root, "chat", digest(sorted(str(path.resolve()) for path in paths))))

    def get(self, name: str, make: Callable[[], T], load: Callable[[Path], T], save: Callable[[T, Path], object]) -> T:
        self._used.add(name)
        if self._folder and (self._folder / name).exists():
            try:
                return load(self._folder / name)
            except (OSError, ValueError, TypeError, LookupError, EOFError):
                _log.info("The cache entry %s is damaged and is made again.", name)
        value = make()
        if self._folder:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the documents' text
                with replacing(self._folder / name) as draft:
                    save(value, draft)
            except OSError as error:
                _log.warning("The index is not cached (%s). Set REWRITER_CACHE to a writable folder.", error)
                self._folder = None
        return value

    def drop_unused(self, prefix: str) -> None:
        """So that the text of a deleted document does not linger."""
        for path in self._folder.glob(f"{prefix}*") if self._folder else ():
            if path.name not in self._used and path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif path.name not in self._used:
                path.unlink(missing_ok=True)


def digest(*values: object) -> str:
    return hashlib.sha256(ascii((FORMAT_VERSION, values)).encode()).hexdigest()[:32]


def index_documents(
    paths: Sequence[Path], resolver: Rewriter | None, cache: Cache, progress: bool = False
) -> tuple[Index, list[str]]:
    """The index, and a line about each file or row that was left out."""
    files, problems = find_files(paths)
    # The confidence of any rewrite changes with the weights, so it identifies the model.
    model = resolver and resolver.rewrite("When did it open?", ["What is the Louvre?", "A museum."])
    passages, keys = [], []
    for file in tqdm(files, "Reading", unit="file", delay=2, leave=False, disable=None if progress else True):
        key, contents = _cached_contents(file, resolver, model, cache)
        keys.append(key)
        passages += contents.passages
        problems += contents.problems
    cache.drop_unused("file-")
    if not passages:
        cache.drop_unused("")
        raise InputError(" ".join([f"No document could be read. Give {FORMATS}.", *problems[:10]]))
    index = cache.get(
        f"bm25-{digest(keys)}",
        lambda: Index(passages),
        lambda path: Index(passages, bm25s.BM25.load(path, show_progress=False)),
        lambda index, path: index.bm25.save(path, show_progress=False),
    )
    cache.drop_unused("bm25-")
    return index, problems


def _cached_contents(file: File, resolver: Rewriter | None, model: object, cache: Cache) -> tuple[str, Contents]:
    def read() -> Contents:
        passages, problems = read_file(file)
        return Contents(resolve_pronouns(passages, resolver) if resolver else passages, problems)

    try:
        check_readable(file)
        with file.path.open("rb") as opened:
            key = digest(file.name, hashlib.file_digest(opened, "sha256").hexdigest(), model)
    except (OSError, InputError):
        return "", read()  # which names the problem
    return key, cache.get(f"file-{key}.json", read, _load_contents, _save_contents)


def _save_contents(contents: Contents, path: Path) -> None:
    rows = [asdict(passage) for passage in contents.passages]
    path.write_text(json.dumps([rows, contents.problems], ensure_ascii=False), encoding="utf-8")


def _load_contents(path: Path) -> Contents:
    rows, problems = json.loads(path.read_bytes())
    for row in rows:
        row["edits"] = tuple(Edit(edit["start"], edit["end"], edit["text"]) for edit in row["edits"])
    return Contents([Passage(**row) for row in rows], problems)
