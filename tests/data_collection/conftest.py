import json
from itertools import islice

import pytest

from data_collection.cli import main
from data_collection.simulation.logs import make_chats
from data_collection.simulation.postgresql import DEBIAN_PATH, temporary_postgresql
from data_collection.store import queue, review
from data_collection.store.study import Study


@pytest.fixture(scope="session")
def new_postgresql_database(require_program):
    with temporary_postgresql(require_program("pg_ctl", DEBIAN_PATH)) as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """Where a new study goes. A module that is not about the store overrides this with one file."""
    if request.param == "sqlite":
        return str(tmp_path / "study.db")
    return request.getfixturevalue("new_postgresql_database")()


@pytest.fixture
def write_rows(tmp_path):
    def write(rows, name="logs.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return str(tmp_path / name)

    return write


@pytest.fixture
def shop_logs(write_rows):
    """Writes a file of made-up chats, with four tasks each."""
    return lambda count: write_rows({"messages": chat.messages} for chat in islice(make_chats(), count))


@pytest.fixture
def make_study(location, write_rows):
    """A study of numbered tasks, or of the given rows, with a clock that moves only by `study.wait`."""
    opened = []

    def make(tasks=1, checks=(), **settings):
        if isinstance(tasks, int):
            tasks = [
                {"history": [f"Who is Lionel Messi{n}?", "A footballer."], "utterance": "How tall is he?"}
                for n in range(tasks)
            ]
        options = ["--checks", write_rows(checks, "checks.jsonl")] if checks else []
        assert main(["add", location, write_rows(tasks), *options]) == 0
        study = Study.open(location)
        opened.append(study)
        waits = []
        study.clock, study.wait = lambda: 1000.0 + sum(waits), waits.append
        review.change_settings(study, **settings)
        return study

    yield make
    for study in opened:
        study.close()


class Worker:
    """Calls the store as the server would for one browser."""

    def __init__(self, study, name, platform="name", visit="", token=None):
        self.study, self.token = study, token or f"{name}{visit}".ljust(32, "-")
        queue.join(study, self.token, platform, name, visit)
        self.look()

    def look(self):
        self.screen = queue.next_screen(self.study, self.token)
        return self.screen

    def answer(self, rewrite="How tall is Messi?", verdict="rewritten", number=None, revise=False):
        number = number or self.screen.task.number
        self.screen = queue.submit(self.study, self.token, number, verdict, rewrite, revise)
        return self.screen

    def finish(self, *answer):
        while self.screen.task:
            self.answer(*answer)
        return self


@pytest.fixture
def worker():
    return Worker


@pytest.fixture
def export(location, capsys):
    """The rows that `export` prints. What it says beside them is in `export.notes`."""

    def run(*options):
        capsys.readouterr()
        assert main(["export", location, *options]) == 0
        output, run.notes = capsys.readouterr()
        return [json.loads(line) for line in output.split("\n") if line]

    return run
