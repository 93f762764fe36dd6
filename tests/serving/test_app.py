import asyncio
import json
import re
import threading

import httpx
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from rewriter import Result, Rewriter
from rewriter.serving import guards
from rewriter.serving.app import BATCH, FULL_BATCHES, REWRITE, create_rewrite_app
from tests.commands import numbered_turns

JSON = {"Content-Type": "application/json"}
TURN = {"utterance": "How tall is he?", "history": ["Who is Messi?", "A footballer."]}


class Gated:
    """Holds every turn until the gate opens."""

    name = "gated"

    def __init__(self):
        self.gate, self.seen = threading.Event(), []

    def rewrite(self, utterance, history):
        self.seen.append(utterance)
        assert self.gate.wait(30)
        return Result(utterance, False, 1.0)


def async_client(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")


@pytest.fixture(scope="module")
def client(rewriter):
    with TestClient(create_rewrite_app(rewriter, max_body_bytes=20_000, max_batch=8)) as client:
        yield client


def test_a_turn_is_the_same_alone_in_a_batch_and_in_the_library(client, rewriter):
    turns = [{"utterance": row["utterance"], "history": row["history"]} for row in numbered_turns(6)]
    turns += [{"utterance": "他有多高", "history": [{"role": "user", "content": "梅西是谁"}]}, {"utterance": "Hi"}]
    expected = [rewriter.rewrite(**turn).to_dict() for turn in turns]
    assert [client.post(REWRITE, json=turn).json() for turn in turns] == expected
    assert client.post(BATCH, json={"turns": turns}).json() == {"results": expected}
    assert client.post(BATCH, json={"turns": []}).json() == {"results": []}


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        (REWRITE, {}, "utterance: Field required"),
        (REWRITE, {"utterance": 5}, "utterance: "),
        (REWRITE, {"utterance": "x", "history": "y"}, "history: "),
        (REWRITE, {"utterance": "x", "histroy": []}, "histroy: Unknown field"),
        (REWRITE, {"utterance": "x", "history": ["a", {"role": "pilot", "content": "b"}]}, "history[1] "),
        (REWRITE, [], "body: Input should be a JSON object"),
        (BATCH, {"turns": [TURN, {}]}, "turns[1].utterance: "),
        (BATCH, {"turns": [TURN, {"utterance": "x", "history": [7]}]}, "turns[1].history[0] "),
    ],
)
def test_a_malformed_request_names_the_field(client, path, body, named):
    response = client.post(path, json=body)
    assert response.status_code == 422
    assert named in response.json()["detail"]


@pytest.mark.parametrize(
    ("content", "headers", "status"),
    [(b"{", JSON, 422), (b"", JSON, 422), (b'"\xff"', JSON, 400), (b"[" * 9000, JSON, 400), (b"{}", {}, 415)],
    ids=["cut", "empty", "not UTF-8", "deep", "undeclared"],
)
def test_a_body_that_is_not_json(client, content, headers, status):
    assert client.post(REWRITE, content=content, headers=headers).status_code == status


values = st.recursive(
    st.none() | st.integers() | st.text(st.characters(), max_size=8) | st.sampled_from(["user", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["role", "content", "\ud83d"]), inner),
    max_leaves=6,
)


@given(st.fixed_dictionaries({"utterance": st.just("And it?") | values, "history": values}) | values)
def test_no_json_gets_a_server_error(client, body):
    assert client.post(REWRITE, content=json.dumps(body), headers=JSON).status_code in (200, 422)


def test_half_an_emoji_comes_back_as_sent(client):
    response = client.post(REWRITE, content=json.dumps({"utterance": "Hi \ud83d"}), headers=JSON)
    assert response.json()["text"] == "Hi \ud83d"


def test_a_batch_over_the_limit(client):
    response = client.post(BATCH, json={"turns": [TURN] * 9})
    assert (response.status_code, "at most 8" in response.json()["detail"]) == (413, True)


@pytest.mark.parametrize(("headers", "most_read"), [({"Content-Length": "100000"}, 0), ({}, 11)])
def test_a_large_body_is_refused_before_it_is_read(rewriter, headers, most_read):
    sent = []

    async def pieces():
        for number in range(1000):
            sent.append(number)
            yield b" " * 100

    client = async_client(create_rewrite_app(rewriter, max_body_bytes=1000))
    response = asyncio.run(client.post(REWRITE, content=pieces(), headers=JSON | headers))
    assert (response.status_code, len(sent)) == (413, most_read)
    assert "1,000 bytes" in response.json()["detail"]


def test_a_stalled_body_gives_its_place_back(rewriter, monkeypatch):
    monkeypatch.setattr(guards, "BODY_SECONDS", 0.05)

    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    client = async_client(create_rewrite_app(rewriter, max_requests=1))
    assert asyncio.run(client.post(REWRITE, content=stalled(), headers=JSON)).status_code == 408
    monkeypatch.undo()
    assert asyncio.run(client.post(REWRITE, json=TURN)).status_code == 200


def test_the_api_key(rewriter):
    client = TestClient(create_rewrite_app(rewriter, api_key="secret"))
    for header in (b"", b"Bearer wrong", b"Basic secret", b"Bearer \xe9"):
        assert client.post(REWRITE, json=TURN, headers={b"Authorization": header}).status_code == 401
    assert client.get("/metrics").status_code == 401
    assert client.post(REWRITE, json=TURN, headers={"Authorization": "bearer secret"}).status_code == 200
    assert client.get("/health").json() == {"status": "ok"}
    assert client.get("/openapi.json").json()["components"]["securitySchemes"]["key"]["scheme"] == "bearer"


@pytest.mark.parametrize(
    ("path", "body", "limits", "room"),
    [(REWRITE, TURN, {"max_requests": 3}, 3), (BATCH, {"turns": [TURN] * 2}, {"max_batch": 2}, FULL_BATCHES)],
)
def test_overload_is_refused_and_passes(path, body, limits, room):
    backend = Gated()
    client = async_client(create_rewrite_app(Rewriter(backend), **limits))

    async def scenario():
        requests = [asyncio.create_task(client.post(path, json=body)) for _ in range(room + 1)]
        refused = await next(asyncio.as_completed(requests))
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert (await client.get("/health")).status_code == 200
        assert f"rewriter_requests_in_progress {room}.0" in (await client.get("/metrics")).text
        backend.gate.set()
        assert sorted(response.status_code for response in await asyncio.gather(*requests)) == [200] * room + [503]
        assert (await client.post(path, json=body)).status_code == 200

    asyncio.run(scenario())


def test_a_single_turn_does_not_wait_for_a_whole_batch():
    backend = Gated()
    client = async_client(create_rewrite_app(Rewriter(backend), workers=1))

    async def scenario():
        batch = asyncio.create_task(client.post(BATCH, json={"turns": [TURN] * 20}))
        while not backend.seen:
            await asyncio.sleep(0.01)
        single = asyncio.create_task(client.post(REWRITE, json=TURN | {"utterance": "single"}))
        for _ in range(100):
            await asyncio.sleep(0)
        backend.gate.set()
        await asyncio.gather(batch, single)

    asyncio.run(scenario())
    assert backend.seen.index("single") == 1


def test_a_failure_is_logged_without_the_text(caplog):
    class Broken:
        name = "broken"

        def rewrite(self, utterance, history):
            raise KeyError(utterance)

    response = TestClient(create_rewrite_app(Rewriter(Broken()))).post(REWRITE, json=TURN)
    assert response.status_code == 500
    assert "KeyError" in caplog.text
    assert "tall" not in caplog.text + response.text


def test_metrics_count_requests_and_turns(rewriter):
    client = TestClient(create_rewrite_app(rewriter))
    client.post(BATCH, json={"turns": [{"utterance": "Hi"}] * 3})
    client.post(REWRITE, json={})
    client.get("/a-private-path")
    text = client.get("/metrics").text
    assert 'rewriter_requests_total{path="/v1/rewrite",status="422"} 1.0' in text
    assert 'rewriter_turns_total{backend="pointer",changed="false"} 3.0' in text
    assert "private" not in text


def test_the_documentation_needs_no_other_site(client):
    page = client.get("/").text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert "//" not in page.replace("<!--", "") and len(links) == 3
    assert all(client.get(f"/{link}").status_code == 200 for link in links)
    assert {"text", "edits"} <= client.get("/openapi.json").json()["components"]["schemas"]["Result"][
        "properties"
    ].keys()
