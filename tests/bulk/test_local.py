import multiprocessing
from functools import partial

import pytest

from rewriter import Result, Rewriter, RewriterError
from rewriter.bulk import local
from rewriter.bulk.chunks import Position
from rewriter.bulk.job import Job
from tests.commands import numbered_turns, write_rows

JOB = Job(partial(Rewriter.load, threads=1), "rewritten")


def test_processes_give_what_threads_give(tmp_path, monkeypatch):
    source = write_rows(tmp_path / "in.jsonl", [*numbered_turns(40), "{cut"])
    on_threads = list(local.rewrite_locally(JOB, source, Position(), workers=2))
    monkeypatch.setattr(local, "MOST_BUSY_THREADS", 0)
    assert list(local.rewrite_locally(JOB, source, Position(), workers=2)) == on_threads


def test_a_killed_process_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(local, "MOST_BUSY_THREADS", 0)
    others = set(multiprocessing.active_children())
    outcomes = local.rewrite_locally(JOB, write_rows(tmp_path / "in.jsonl", numbered_turns(500)), Position(), 1)
    next(outcomes)
    (worker,) = set(multiprocessing.active_children()) - others
    worker.kill()
    with pytest.raises(RewriterError, match="worker was killed"):
        list(outcomes)


def test_a_row_that_breaks_the_model_does_not_stop_the_rest(tmp_path):
    class Fussy:
        name = "fussy"

        def rewrite(self, utterance, history):
            return Result(utterance, False, 1 / int(utterance[-2]))

    source = write_rows(tmp_path / "in.jsonl", numbered_turns(3))
    (outcome,) = local.rewrite_locally(Job(lambda: Rewriter(Fussy()), "rewritten"), source, Position(), 1)
    assert outcome.lines.count(b"\n") == 2
    assert [(line, "ZeroDivisionError" in problem) for line, problem in outcome.problems] == [(1, True)]
