"""A client for OpenAI-compatible chat endpoints."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rewriter.errors import EndpointError, InputError, require_extra

Messages = Sequence[Mapping[str, str]]


class ChatEndpoint:
    """`timeout` is in seconds: for the whole reply of `complete`, and for each piece of `stream`."""

    def __init__(self, base_url: str, model: str, api_key: str | None = None, timeout: float = 10) -> None:
        require_extra("llm", "httpx")
        import httpx

        if not str(base_url).startswith(("http://", "https://")):
            raise InputError(f"{base_url!r} is not an endpoint. Give a URL such as http://127.0.0.1:8080/v1.")
        if api_key and not (api_key.isascii() and api_key.isprintable()):
            raise InputError("The API key holds a line break or a character outside ASCII. Copy it again.")
        self.model, self.timeout = model, timeout
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {api_key}"} if api_key else {})
        try:
            self._client = httpx.Client(base_url=base_url, headers=headers, timeout=timeout)
        except httpx.InvalidURL as error:
            raise InputError(f"The endpoint's URL is malformed ({error}). Check it.") from None

    def complete(self, messages: Messages, max_tokens: int) -> str:
        """The whole reply. One that was cut off at `max_tokens` is an error."""
        deadline, body = time.monotonic() + self.timeout, b""
        with self._request(messages, max_tokens, stream=False) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    raise self._timed_out()
            choice = json.loads(body)["choices"][0]
            if choice.get("finish_reason") == "length":
                raise EndpointError(f"The reply ran past {max_tokens} tokens. Try a model that follows instructions.")
            return choice["message"]["content"].strip()

    def stream(self, messages: Messages, max_tokens: int) -> Iterator[str]:
        """The reply, piece by piece."""
        with self._request(messages, max_tokens, stream=True) as response:
            for line in response.iter_lines():
                data = line.removeprefix("data:").strip()
                if data == "[DONE]":
                    return
                if line.startswith("data:"):
                    for choice in json.loads(data)["choices"]:
                        if piece := choice["delta"].get("content"):
                            yield piece

    @contextmanager
    def _request(self, messages: Messages, max_tokens: int, stream: bool) -> Iterator[Any]:
        import httpx

        body = {
            "model": self.model,
            "messages": messages,
            "max_tokens": max_tokens,
            "temperature": 0,
            "stream": stream,
        }
        try:
            with self._client.stream("POST", "chat/completions", content=json.dumps(body)) as response:
                if not response.is_success:
                    raise EndpointError(
                        f"The endpoint answered {response.status_code} {response.reason_phrase}. "
                        "Check its URL, the model's name and the API key."
                    )
                yield response
        except httpx.TimeoutException:
            raise self._timed_out() from None
        except httpx.HTTPError as error:
            raise EndpointError(f"The endpoint could not be reached ({error}). Check that it is running.") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise EndpointError("The endpoint's reply is not a chat completion. Check its URL.") from None

    def _timed_out(self) -> EndpointError:
        return EndpointError(
            f"The endpoint timed out after {self.timeout:g} s. Raise the timeout or use a faster model."
        )
