import httpx
import openai
import pytest

from rewriter.serving.limits import MAX_BODY_BYTES
from tests.chatbot.stubs import STUB_CHAT, serving

MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Who is Ronaldo?"},
    {"role": "assistant", "content": "A footballer."},
    {"role": "user", "content": [{"type": "text", "text": "How tall is he?"}]},
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving([*STUB_CHAT, "--serve"], tmp_path_factory.mktemp("server"), REWRITER_API_KEY="key") as url:
        assert url.startswith("http://127.0.0.1:")
        yield openai.OpenAI(base_url=f"{url}/v1", api_key="key", max_retries=0)


def test_models(client):
    assert [model.id for model in client.models.list()] == [client.models.retrieve("rewriter-chat").id]
    with pytest.raises(openai.NotFoundError):
        client.models.retrieve("other")


def test_a_completion(client):
    completion = client.chat.completions.create(model="rewriter-chat", messages=MESSAGES, temperature=0.5)
    assert completion.choices[0].message.content == "He is 1.87 metres tall."
    assert completion.rewrite["text"] == "How tall is Ronaldo?"
    assert completion.rewrite["edits"][0]["sources"][0]["turn"] == 1
    assert completion.sources[0]["file"] == "en/ronaldo.md"


def test_a_stream(client):
    chunks = list(client.chat.completions.create(model="rewriter-chat", messages=MESSAGES, stream=True))
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "He is 1.87 metres tall."
    assert (chunks[-1].choices[0].finish_reason, chunks[-1].status) == ("stop", "answered")


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([], "messages"),
        (MESSAGES[:3], "must be the user's"),
        ([{"role": "wizard", "content": "Hi"}], r"messages\[0\] has the unknown role"),
        ([{"role": "user", "content": "a" * 100_001}], "shorter"),
    ],
)
def test_a_malformed_request_is_named(client, messages, cause, stream):
    with pytest.raises(openai.UnprocessableEntityError, match=cause):
        client.chat.completions.create(model="rewriter-chat", messages=messages, stream=stream)


def test_the_key_and_the_limit(client):
    with pytest.raises(openai.AuthenticationError, match="API key is missing or wrong"):
        client.with_options(api_key="wrong").models.list()
    url, headers = f"{client.base_url}chat/completions", {"Authorization": "Bearer key"}
    assert httpx.post(url, headers=headers, content=b" " * (MAX_BODY_BYTES + 1)).status_code == 413


def test_half_a_surrogate_pair_is_survived(client):
    body = b'{"messages": [{"role": "user", "content": "\\ud800 \\u6885\\u897f"}]}'
    headers = {"Authorization": "Bearer key", "Content-Type": "application/json"}
    assert (
        httpx.post(f"{client.base_url}chat/completions", headers=headers, content=body).json()["status"] == "answered"
    )
