import json

import pytest

from rewriter import InputError
from rewriter.bulk.chunks import Position
from rewriter.bulk.draft import draft_folder, open_draft
from rewriter.bulk.job import Outcome


@pytest.fixture
def target(tmp_path):
    """An output with an unfinished run of one row."""
    with open_draft(tmp_path / "out.jsonl", {}, restart=False) as draft:
        draft.write(Outcome(b"one\n", [], Position(1, 1, 7)))
    return tmp_path / "out.jsonl"


@pytest.mark.parametrize(("restart", "rows", "content"), [(False, 1, b"one\ntwo\n"), (True, 0, b"two\n")])
def test_resume_or_restart(target, restart, rows, content):
    target.touch(mode=0o600)
    with open_draft(target, {}, restart) as draft:
        assert draft.position.rows == rows
        draft.write(Outcome(b"two\n", [], Position(2, 2, 8)))
        draft.publish(target)
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (content, 0o600)
    assert not draft_folder(target).exists()


def test_two_runs_cannot_share_an_output(target):
    with open_draft(target, {}, False), pytest.raises(InputError, match="Another run"), open_draft(target, {}, True):
        pass
    assert (draft_folder(target) / "rows.jsonl").read_bytes() == b"one\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("rows.jsonl", "o", "missing some of its rows"),
        ("progress.json", "{", "is damaged"),
        ("progress.json", json.dumps({"format_version": 99}), "another release"),
        ("holiday.jpg", "", "in the way"),
    ],
)
def test_a_draft_that_cannot_be_trusted_is_refused_and_kept(target, name, content, message):
    (draft_folder(target) / name).write_text(content)
    with pytest.raises(InputError, match=message), open_draft(target, {}, restart=False):
        pass
    assert (draft_folder(target) / name).read_text() == content
