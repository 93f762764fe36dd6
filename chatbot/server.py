"""The chatbot as an OpenAI-compatible service."""

import json
import time
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from fastapi import FastAPI, HTTPException, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chatbot.bot import Chatbot
from chatbot.reply import Reply
from rewriter import InputError
from rewriter.messages import MAX_TURNS, recent_turns
from rewriter.serving.base import create_app

MODEL = {"id": "rewriter-chat", "object": "model", "created": 0, "owned_by": "utterance-rewriter"}


class CompletionRequest(BaseModel):
    """Other fields, such as `model` and `temperature`, are accepted and have no effect."""

    messages: list[dict[str, Any]] = Field(min_length=1)
    stream: bool | None = False
    n: int | None = Field(1, ge=1, le=1)


def create_chat_app(chatbot: Chatbot, api_key: str | None = None) -> FastAPI:
    app = create_app("rewriter-chat", api_key=api_key)
    app.add_middleware(_OpenAiErrors)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/v1/models")
    async def models() -> dict[str, Any]:
        return {"object": "list", "data": [MODEL]}

    @app.get("/v1/models/{name}")
    async def model(name: str) -> dict[str, Any]:
        if name != MODEL["id"]:
            raise HTTPException(404, f"There is no such model. Use {MODEL['id']}.")
        return MODEL

    @app.post("/v1/chat/completions")
    def complete(request: CompletionRequest) -> Response:
        growing = chatbot.stream(*_last_turn(request.messages))
        head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": MODEL["id"]}
        if request.stream:
            first = next(growing)  # bad input must be refused before the stream's status is sent
            return StreamingResponse(_events(head, chain([first], growing)), media_type="text/event-stream")
        reply = deque(growing, maxlen=1).pop()
        choice = {"index": 0, "message": {"role": "assistant", "content": reply.text}, "finish_reason": "stop"}
        body = head | {"object": "chat.completion", "choices": [choice]} | _extras(reply)
        return Response(json.dumps(body), media_type="application/json")

    return app


class _OpenAiErrors:
    """Repeats an error's `detail` under `error`, the only place where OpenAI's clients look for it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: list[Message] = []

        async def send_in_both_forms(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] >= 400:
                held.append(message)
                return
            if held:
                start, detail = held.pop(), json.loads(message["body"])["detail"]
                error = {
                    "message": detail,
                    "type": "server_error" if start["status"] >= 500 else "invalid_request_error",
                }
                message["body"] = json.dumps({"detail": detail, "error": error}).encode()
                MutableHeaders(scope=start)["content-length"] = str(len(message["body"]))
                await send(start)
            await send(message)

        await self._app(scope, receive, send_in_both_forms)


def _last_turn(messages: list[dict[str, Any]]) -> tuple[str, list[dict[str, Any]]]:
    try:
        turns = recent_turns(messages, MAX_TURNS + 1)
    except InputError as error:
        raise InputError(str(error).replace("history[", "messages[")) from None
    if not turns or not turns[-1].is_user:
        raise InputError("messages: The last message with text must be the user's. Add the question.")
    return turns[-1].text, messages[: turns[-1].position]


def _events(head: dict[str, Any], growing: Iterable[Reply]) -> Iterator[str]:
    def event(delta: dict[str, str], finish_reason: str | None = None, **extras: Any) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return f"data: {json.dumps(head | {'object': 'chat.completion.chunk', 'choices': [choice]} | extras)}\n\n"

    yield event({"role": "assistant", "content": ""})
    sent = 0
    for reply in growing:
        if piece := reply.text[sent:]:
            yield event({"content": piece})
            sent = len(reply.text)
    yield event({}, "stop", **_extras(reply)) + "data: [DONE]\n\n"


def _extras(reply: Reply) -> dict[str, Any]:
    return {name: value for name, value in reply.to_dict().items() if name != "text"}
