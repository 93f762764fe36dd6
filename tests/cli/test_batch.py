import json
import subprocess

import pytest

from rewriter.bulk import draft
from rewriter.bulk.columns import result_columns
from rewriter.cli import main
from tests.commands import REWRITER, numbered_turns, read_rows, rows_saved, wait_for, write_rows


def batch(*arguments):
    return main(["batch", *map(str, arguments)])


def with_result(rewriter, row):
    return row | result_columns(rewriter.rewrite(row["utterance"], row["history"]), "rewritten")


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


def test_rows_keep_their_order_and_fields(tmp_path, output, rewriter):
    rows = [row | {"rewrite": "the reference", "extra": {"é": [2**70, "\ud83d"]}} for row in numbered_turns(50)]
    assert batch(write_rows(tmp_path / "in.jsonl", rows), "-o", output) == 0
    assert read_rows(output) == [with_result(rewriter, row) for row in rows]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


def test_chat_logs_and_tables(tmp_path, capfd, rewriter):
    history, utterance = ["梅西是谁", "球员"], "他有多高"
    roles = ["user", "assistant", "user", "assistant"]
    messages = [{"role": role, "content": text} for role, text in zip(roles, [*history, utterance, "170"], strict=True)]
    table = tmp_path / "in.csv"
    table.write_text(f"Utterance;History\r\n{utterance};{'|||'.join(history)}\r\n", encoding="utf-8-sig")
    for source in (write_rows(tmp_path / "log.jsonl", [{"messages": messages}]), table):
        assert batch(source, "--field", "query") == 0
        assert json.loads(capfd.readouterr().out)["query"] == rewriter.rewrite(utterance, history).text


def test_bad_lines_are_named_and_good_ones_kept(tmp_path, output, capsys):
    first, second, third = numbered_turns(3)
    rows = [
        first,
        "{cut",
        "",
        {"history": []},
        second | {"rewritten": "mine"},
        {"utterance": "x", "history": [1]},
        third,
    ]
    assert batch(write_rows(tmp_path / "in.jsonl", rows), "-o", output) == 3
    assert [row["id"] for row in read_rows(output)] == [0, 2]
    report = capsys.readouterr().err
    for part in (
        "line 2: not valid JSON",
        "line 4: no 'utterance'",
        "line 5: 'rewritten'",
        "line 6: history[0]",
        "2 of 6",
    ):
        assert part in report


@pytest.mark.parametrize("content", [b'{"text": "no turn"}\n', b"plain words\n", None])
def test_a_failed_run_leaves_the_earlier_output(tmp_path, output, content):
    output.write_text("earlier")
    if content:
        (tmp_path / "in.jsonl").write_bytes(content)
    assert batch(tmp_path / "in.jsonl", "-o", output) == 1
    assert output.read_text() == "earlier"
    assert not draft.draft_folder(output).exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("in.jsonl", "would change the input"),
        ("out.csv", "not .csv"),
        (".", "is a folder"),
        ("no/out.jsonl", "not exist"),
    ],
)
def test_an_unusable_output_is_refused(tmp_path, capsys, name, message):
    assert batch(write_rows(tmp_path / "in.jsonl", numbered_turns(1)), "-o", tmp_path / name) == 1
    assert message in capsys.readouterr().err


def test_a_pipe_gets_each_result_before_the_next_row(rewriter):
    with subprocess.Popen([*REWRITER, "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for row in numbered_turns(3):
            process.stdin.write(json.dumps(row).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline()) == with_result(rewriter, row)
    assert process.returncode == 0


def test_a_killed_run_resumes_without_loss_or_repeat(tmp_path, output, capsys):
    rows = numbered_turns(300)
    source = write_rows(tmp_path / "in.jsonl", [rows[0], "{cut", *rows[1:]])
    output.write_text("earlier")
    # The pipe holds the last rows back, so the run cannot end before the kill.
    with subprocess.Popen([*REWRITER, "batch", "-o", output], stdin=subprocess.PIPE) as process:
        lines = iter(source.read_bytes().splitlines(keepends=True)[:-1])

        def feed():
            process.stdin.write(next(lines, b""))
            process.stdin.flush()
            return rows_saved(output) > 2

        wait_for(feed)
        process.kill()
    assert output.read_text() == "earlier"
    with (draft.draft_folder(output) / "rows.jsonl").open("ab") as file:
        file.write(b'{"a row that the kill cut sh')

    assert batch(write_rows(tmp_path / "other.jsonl", rows), "-o", output) == 1
    assert batch(source, "-o", output, "--threshold", "0.99") == 1
    assert batch(source, "-o", output) == 3
    report = capsys.readouterr().err
    assert "input differs" in report and "another --threshold" in report
    assert "line 2: not valid JSON" in report.rpartition("Resuming after line")[2]
    assert [row["id"] for row in read_rows(output)] == list(range(300))
