import io
import json
import subprocess
import sys

import pytest

from chatbot.cli import main
from rewriter import Rewriter


@pytest.fixture
def chat(monkeypatch, capsys, stub):
    def run(typed, *options):
        monkeypatch.setattr(Rewriter, "load", lambda model: stub)
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return main(list(map(str, options))), *capsys.readouterr()

    return run


def test_a_conversation(chat):
    status, output, _ = chat("Who is Ronaldo?\n\nHow tall is he?\n/quit\nWho is Messi?\n")
    assert status == 0
    assert output.endswith(
        "  (read as: How tall is Ronaldo?)\nHe is 1.87 metres tall.\n  [Cristiano Ronaldo (en/ronaldo.md)]\n\n"
    )


def test_json_and_a_new_conversation(chat):
    _, output, _ = chat("Who is Ronaldo?\nIs he tall?\n/new\nIs he tall?\n", "--json")
    assert [json.loads(line)["rewrite"]["changed"] for line in output.splitlines()] == [False, True, False]


def test_an_unreadable_file_is_named_and_no_escape_code_is_printed(chat, folder, caplog):
    _, output, _ = chat("kettle\n", folder({"a.txt": "The kettle is \x1b[2Jred.", "b.pdf": "broken"}))
    assert "red." in output and "\x1b" not in output
    assert "b.pdf: It is damaged" in caplog.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["missing"], "does not exist"), (["--llm", "x"], "--llm-model"), (["--llm=x", "--llm-model=y"], "URL")],
)
def test_mistakes_get_a_message(chat, options, cause):
    status, _, error = chat("", *options)
    assert status == 1 and cause in error


def test_a_missing_extra_gives_the_install_command(chat, monkeypatch):
    monkeypatch.setitem(sys.modules, "bm25s", None)
    for options in ([], ["--qa"]):
        status, _, error = chat("", *options)
        assert status == 1 and 'pip install ".[chat]"' in error


def test_help_loads_nothing_heavy():
    code = "import sys, chatbot.cli; print({'numpy', 'gradio', 'fastapi', 'bm25s'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
