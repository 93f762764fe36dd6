import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rewriter import EndpointError, InputError, Result, Rewriter, Source
from rewriter.result import apply_edits

HISTORY = ["Who was Ada Lovelace?", "An English mathematician who worked on the Analytical Engine."]
TURN = "When was she born?"


class Fixed:
    name = "fixed"

    def __init__(self, confidence):
        self.confidence = confidence

    def rewrite(self, utterance, history):
        return Result(utterance, False, self.confidence, backend=self.name)


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        if self.server.hangs:
            self.server.released.wait()
            return
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(
            self.server.body or json.dumps({"choices": [{"message": {"content": self.server.reply}}]}).encode()
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as server:
        server.requests, server.status, server.body, server.hangs = [], 200, None, False
        server.reply, server.released = "When was Ada Lovelace born?", threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.released.set()
        server.shutdown()


def cascade(mock, confidence=0.1, timeout=10):
    return Rewriter(Fixed(confidence)).with_fallback(Rewriter.from_endpoint(mock.url, "m", timeout=timeout))


def test_a_reply_becomes_edits_with_sources(mock):
    result = Rewriter.from_endpoint(mock.url, "small", api_key="k").rewrite(TURN, HISTORY)
    assert (result.text, result.backend) == ("When was Ada Lovelace born?", "llm")
    assert result.edits[0].sources == (Source(0, 8, 20),)
    headers, body = mock.requests[0]
    assert (headers["Authorization"], body["model"]) == ("Bearer k", "small")
    assert json.loads(body["messages"][-1]["content"])["latest_turn"] == TURN


def test_the_cascade_asks_only_when_unsure(mock):
    assert cascade(mock, confidence=0.9).rewrite(TURN, HISTORY).backend == "fixed"
    assert not mock.requests
    assert cascade(mock).rewrite(TURN, HISTORY).text == mock.reply


@pytest.mark.parametrize(
    ("turn", "reply"),
    [
        (TURN, "She was born on 10 December 1815."),
        (TURN, "Ada Lovelace was born in 1815."),
        ("when was she born", "Ada Lovelace was born in 1815."),
        (TURN, "Ada Lovelace 是什么时候出生的？"),
        ("她是哪年出生的", "When was Ada Lovelace born?"),
        ("她是哪年出生的", "Ada Lovelace是哪年出生的？她出生于1815年。"),
        ("她是哪年出生的", "Ada Lovelace是1815年出生的"),
        ("她在哪里学习", "Ada Lovelace在哪裡學習"),
        (TURN, "Who was Ada Lovelace?"),
        (TURN, ""),
    ],
)
def test_a_reply_that_is_no_rewrite_is_refused(mock, turn, reply):
    mock.reply = reply
    result = cascade(mock).rewrite(turn, HISTORY)
    assert (result.text, result.backend) == (turn, "fixed")
    assert result.note.startswith("kept the local result: The reply")


@pytest.mark.parametrize(
    ("turn", "reply"),
    [
        ("when was she born", "When was Ada Lovelace born?"),
        ("Tell me more about that.", '"Tell me more about the Analytical Engine."'),
        ("And Babbage?", "Who was Babbage?"),
        ("她是哪年出生的", "Ada Lovelace是哪年出生的？"),
    ],
)
def test_a_rewrite_is_accepted(mock, turn, reply):
    mock.reply = reply
    assert cascade(mock).rewrite(turn, HISTORY).text.lower() == reply.strip('"').lower()


@pytest.mark.parametrize(
    ("fault", "value", "message"),
    [("status", 500, "500"), ("body", b"<html>", "not a chat completion"), ("hangs", True, "timed out")],
)
def test_a_failure_keeps_the_local_result(mock, fault, value, message):
    setattr(mock, fault, value)
    result = cascade(mock, timeout=0.3 if fault == "hangs" else 10).rewrite(TURN, HISTORY)
    assert result.backend == "fixed"
    assert message in result.note


def test_alone_a_failure_raises(mock):
    mock.status = 401
    with pytest.raises(EndpointError, match="API key"):
        Rewriter.from_endpoint(mock.url, "m").rewrite(TURN, HISTORY)
    with pytest.raises(InputError, match="not an endpoint"):
        Rewriter.from_endpoint("localhost", "m")


def test_against_llama_cpp(llama_server):
    """So small a model often answers instead. Then the cascade must refuse its reply, and for that reason."""
    both = Rewriter(Fixed(0)).with_fallback(Rewriter.from_endpoint(llama_server, "small", timeout=300))
    turns = [TURN, "Where did she live?", "Where is it kept?", "Do cats dream?"]
    results = [both.rewrite(turn, HISTORY) for turn in turns]
    assert any(result.backend == "llm" for result in results)
    for turn, result in zip(turns, results, strict=True):
        assert result.text == apply_edits(turn, result.edits)
        assert result.text.endswith("?")
        assert result.backend == "llm" or result.note.startswith("kept the local result: The reply")
