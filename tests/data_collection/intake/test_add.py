import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from data_collection.cli import main
from data_collection.store.schema import conversations, tasks
from data_collection.store.study import Study
from data_collection.store.tasks import context_of
from rewriter import Rewriter

TURNS = [("user", "Who is 梅西?"), ("assistant", 'A "star",\nin Miami.'), ("user", "How tall is he?")]
MESSAGES = [{"role": role, "content": text} for role, text in TURNS]
SHAREGPT = [{"from": {"user": "human", "assistant": "gpt"}[role], "value": text} for role, text in TURNS]
ROWS = (
    "7{0}User{0}Who is 梅西?\r\n"
    "8{0}user{0}Hi\r\n"
    '7{0}Agent{0}"A ""star"",\r\nin Miami."\r\n'
    "7{0}user{0}How tall is he?\r\n"
)
FILES = {
    "openai lines": json.dumps({"messages": [{"role": "system", "content": "Be brief."}, *MESSAGES]}),
    "openai document": json.dumps([{"messages": MESSAGES}], indent=2),
    "one conversation": json.dumps(MESSAGES, indent=2),
    "sharegpt lines": json.dumps({"id": "a", "conversations": SHAREGPT}),
    "sharegpt document": "\ufeff" + json.dumps([{"id": "a", "conversations": SHAREGPT}]),
    "flat json": json.dumps(
        [
            {"conversation_id": 1, **MESSAGES[0]},
            {"conversation_id": 2, **MESSAGES[0]},
            *({"conversation_id": 1, **message} for message in MESSAGES[1:]),
        ]
    ),
    "pair file": json.dumps({"history": [TURNS[0][1], TURNS[1][1]], "utterance": TURNS[2][1]}),
    "csv": "conversation,role,text\r\n" + ROWS.format(","),
    "excel csv": "\ufeffChat export\r\n\r\nConversation ID;Role;Content\r\n" + ROWS.format(";"),
}


def queued(location):
    """The history and utterance of each task, in the order in which they are handed out."""
    query = select(conversations.c.turns, tasks.c.turn).join_from(tasks, conversations).order_by(tasks.c.priority)
    with Study.open(location) as study, study.read() as transaction:
        return [context_of(*row) for row in transaction.connection.execute(query)]


@pytest.fixture
def file(tmp_path):
    return str(tmp_path / "study.db")


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_task(kind, tmp_path, file):
    (tmp_path / "logs").write_bytes(FILES[kind].encode())
    assert main(["add", file, str(tmp_path / "logs")]) == 0
    assert queued(file) == [(MESSAGES[:2], "How tall is he?")]


def test_adding_twice_adds_nothing_and_a_longer_log_adds_its_new_turn(location, write_rows, capsys):
    longer = [*MESSAGES, {"role": "user", "content": "And \0his \ud83d age?"}]
    for messages, count in ((MESSAGES, 1), (MESSAGES, 1), (longer, 2)):
        assert main(["add", location, write_rows([{"messages": messages}] * 2)]) == 0
        assert len(queued(location)) == count
    assert "Added 0 tasks" in capsys.readouterr().out


@pytest.mark.parametrize("bad", ["{broken", '{"text": "hi"}', '{"messages": [{"role": "x", "content": "hi"}]}'])
def test_a_bad_row_is_named_and_the_rest_is_added(bad, tmp_path, file, capsys):
    (tmp_path / "logs.jsonl").write_text(f"{FILES['openai lines']}\n\n{bad}\n")
    assert main(["add", file, str(tmp_path / "logs.jsonl")]) == 1
    assert "logs.jsonl, line 3: " in capsys.readouterr().err
    assert len(queued(file)) == 1


def test_a_conversation_that_lost_a_row_is_left_out(tmp_path, file, capsys):
    (tmp_path / "logs.csv").write_text("conversation,role,text\n1,user,a\n1,x,b\n1,user,c\n2,user,d\n2,user,e\n")
    assert main(["add", file, str(tmp_path / "logs.csv")]) == 1
    assert "line 3: the row has the unknown role 'x'" in capsys.readouterr().err
    assert [task.utterance for task in queued(file)] == ["e"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "Found no task"), ("a,b\n1,2\n", "conversation, role, text"), ("role,text\nuser,a\n", "conversation id")],
)
def test_a_useless_file_makes_no_study(content, message, tmp_path, file, capsys):
    (tmp_path / "logs").write_text(content)
    assert main(["add", file, str(tmp_path / "logs")]) == 1
    assert message in capsys.readouterr().err
    assert not Path(file).exists()


def test_a_sample_is_repeatable_and_can_be_enlarged(location, shop_logs):
    for size in (5, 5, 8):
        main(["add", location, shop_logs(10), "--sample", str(size)])
        assert len(queued(location)) == size


def test_the_least_confident_turns_come_first(file, write_rows, monkeypatch):
    def rewrite_many(turns):
        return [SimpleNamespace(confidence=float(utterance)) for utterance, _ in turns]

    monkeypatch.setattr(Rewriter, "load", lambda model: SimpleNamespace(rewrite_many=rewrite_many))
    logs = write_rows({"history": ["Hi"], "utterance": text} for text in ("0.9", "0.2", "0.7", "0.4"))
    main(["add", file, logs, "--least-confident", "--sample", "3"])
    assert [task.utterance for task in queued(file)] == ["0.2", "0.4", "0.7"]


def test_masking_reaches_what_was_added_without_it(location, write_rows):
    logs = write_rows([{"history": ["I am ann@example.com", "Noted."], "utterance": "Or call 555-010-0199"}])
    main(["add", location, logs])
    main(["add", location, logs, "--mask"])
    ((history, utterance),) = queued(location)
    assert (history[0]["content"], utterance) == ("I am [email1]", "Or call [phone1]")


def test_a_check_needs_a_rule(file, write_rows, capsys):
    assert main(["add", file, "--checks", write_rows([{"history": ["a", "b"], "utterance": "c"}])]) == 1
    assert "line 1: a check needs either" in capsys.readouterr().err
