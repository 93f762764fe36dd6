import json
import os
import signal
import socket
import subprocess

import httpx
import pytest

from rewriter.cli import main
from tests.commands import REWRITER, wait_for

TURN = {"utterance": "How tall is he?", "history": ["Who is Messi?", "A footballer."]}


@pytest.fixture
def server():
    command = [*REWRITER, "serve", "--port", "0", "--allow-host", "proxy.test"]
    environment = os.environ | {"REWRITER_API_KEY": "secret"}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            with httpx.Client(base_url=url, headers={"Authorization": "Bearer secret"}, timeout=30) as client:
                yield process, client
        finally:
            process.kill()


def is_closed(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) != 0


def test_a_server_from_start_to_sigterm(server, rewriter):
    process, client = server
    expected = rewriter.rewrite(**TURN).to_dict()
    assert client.base_url.host == "127.0.0.1"
    assert client.post("/v1/rewrite", json=TURN).json() == expected
    assert client.post("/v1/rewrite", json=TURN, headers={"Authorization": ""}).status_code == 401
    assert client.get("/health?Messi", headers={"Host": "other.test"}).status_code == 421
    assert client.get("/health?Messi", headers={"Host": "Proxy.test:443"}).status_code == 200
    assert client.post("/v1/rewrite", content=b" " * 5_000_000).status_code == 413

    def body_across_sigterm():
        body = json.dumps(TURN).encode()
        yield body[:10]
        wait_for(lambda: "rewriter_requests_in_progress 1.0" in client.get("/metrics").text)
        process.send_signal(signal.SIGTERM)
        wait_for(lambda: is_closed((client.base_url.host, client.base_url.port)))
        yield body[10:]

    response = client.post("/v1/rewrite", content=body_across_sigterm(), headers={"Content-Type": "application/json"})
    assert response.json() == expected
    assert process.wait(30) == 0
    assert process.stdout.read() == ""  # nothing is logged


def test_a_port_in_use(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "Change --host or --port" in capsys.readouterr().err


def test_an_empty_key_does_not_open_the_server(monkeypatch, capsys):
    monkeypatch.setenv("REWRITER_API_KEY", "")
    assert main(["serve", "--port", "0"]) == 1
    assert "REWRITER_API_KEY is empty" in capsys.readouterr().err
