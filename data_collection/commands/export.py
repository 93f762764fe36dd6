"""`rewriter-collect export`."""

import sys
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import IO, get_args

from sqlalchemy import Connection

from data_collection.commands.terminal import counted, one_line, tell
from data_collection.results.formats import Format, row_writer
from data_collection.results.rows import ANSWER_COLUMNS, PAIR_COLUMNS, disputed_tasks, export_rows
from data_collection.results.splits import Split
from data_collection.store.study import Study
from rewriter.errors import InputError
from rewriter.files import replacing

_SQLITE_HEADER = b"SQLite format 3\0"


def run(arguments: Namespace) -> None:
    output: Path | None = None if str(arguments.output) == "-" else arguments.output
    format: Format = arguments.format or ("csv" if output and output.suffix.lower() == ".csv" else "jsonl")
    if arguments.split and (output is None or output.is_file() or output.suffix in (".jsonl", ".csv")):
        raise InputError("--split writes three files. Name a folder for them with --output.")
    noun, columns = ("answer", ANSWER_COLUMNS) if arguments.every_answer else ("pair", PAIR_COLUMNS)
    paths = {split: output / f"{split}.{format}" if output and arguments.split else output for split in get_args(Split)}
    counts: Counter[Path | None] = Counter()
    with Study.open(arguments.study) as study, study.read() as transaction:
        if output and arguments.split:
            output.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            writers = {path: row_writer(_open(path, stack), format, columns) for path in dict.fromkeys(paths.values())}
            for row in export_rows(transaction.connection, arguments.every_answer):
                writers[paths[row["split"]]](row)
                counts[paths[row["split"]]] += 1
        for path in writers:
            tell(f"Wrote {counted(counts[path], noun)} to {path or 'stdout'}.")
        if not counts:
            tell("No task is ready yet. `rewriter-collect status` shows how far the study is.")
        elif len(counts) < len(writers):
            tell("A split is empty. Dev and test each get about one conversation in ten, so collect more.")
        if not arguments.every_answer:
            _list_held_back(transaction.connection)


def _open(path: Path | None, stack: ExitStack) -> IO[str]:
    if path is None:
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
        return sys.stdout
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise InputError(f"{path} is a database, which the export would replace. Choose another --output.")
    draft = stack.enter_context(replacing(path))
    return stack.enter_context(draft.open("w", encoding="utf-8", newline=""))


def _list_held_back(connection: Connection) -> None:
    lines = [
        f"  task {task} ({one_line(source, 80)}): {one_line(utterance, 70)}"
        for task, source, utterance in disputed_tasks(connection)
    ]
    if lines:
        heading = f"Held back {counted(len(lines), 'disputed task')}, to be settled on the owner's page:"
        tell("\n".join([heading, *lines]))
