"""What the worker's page calls. A worker is known by a token that their browser made."""

import hmac
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from data_collection.quality.hints import find_hints, likely_gap
from data_collection.quality.words import diff, is_changed
from data_collection.store import queue
from data_collection.store.study import Study
from data_collection.store.tasks import MAX_REWRITE_LENGTH, Context
from data_collection.web import bodies
from rewriter.errors import RewriterError

Suggest = Callable[[Context], str]

_SHORTEST_TOKEN = 32


class WrongAccessCodeError(RewriterError):
    """The link lacks the study's access code."""


async def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or len(token) < _SHORTEST_TOKEN:
        raise queue.UnknownWorkerError(
            f"Send the header Authorization: Bearer TOKEN, with {_SHORTEST_TOKEN} or more random characters."
        )
    return token


Token = Annotated[str, Depends(_token)]


def worker_routes(study: Study, suggest: Suggest) -> APIRouter:
    router = APIRouter(prefix="/api")

    def show(token: str, screen: queue.Screen) -> Response:
        task = screen.task
        if task and screen.wants_suggestion:
            suggestion = suggest(task.context)
            queue.record_suggestion(study, token, task.number, suggestion)
            task = replace(task, suggestion=suggestion)
        names = ("state", "done", "total", "can_go_back", "completion_code", "saved")
        return JSONResponse({name: getattr(screen, name) for name in names} | {"task": task and _shown(task)})

    @router.get("/study")
    def describe() -> dict[str, Any]:
        with study.read() as transaction:
            return {
                "instructions": transaction.settings.instructions,
                "tasks_per_worker": transaction.settings.tasks_per_worker,
                "max_rewrite_length": MAX_REWRITE_LENGTH,
            }

    @router.post("/join")
    def join(body: bodies.Join, token: Token) -> dict[str, bool]:
        with study.read() as transaction:
            code = transaction.settings.access_code
        if code and not hmac.compare_digest(code.encode(), body.access_code.encode()):
            raise WrongAccessCodeError("This link is incomplete. Open the whole link that you were given.")
        queue.join(study, token, body.platform, body.name, body.visit)
        return {"joined": True}

    @router.post("/next")
    def next_task(token: Token) -> Response:
        return show(token, queue.next_screen(study, token))

    @router.post("/answer")
    def answer(body: bodies.Answer, token: Token) -> Response:
        return show(token, queue.submit(study, token, body.number, body.verdict, body.rewrite, body.revise))

    @router.post("/previous")
    def previous(token: Token) -> Response:
        return JSONResponse(_shown(queue.view_task(study, token)))

    @router.post("/feedback")
    def feedback(body: bodies.Draft, token: Token) -> Response:
        history, utterance = queue.view_task(study, token, body.number).context
        hints = find_hints((turn["content"] for turn in history), utterance, body.rewrite)
        return JSONResponse(
            {
                "diff": diff(utterance, body.rewrite),
                "changed": is_changed(utterance, body.rewrite),
                "hints": [hint._asdict() for hint in hints],
            }
        )

    return router


def _shown(task: queue.Task) -> dict[str, Any]:
    utterance = task.context.utterance
    return {
        "number": task.number,
        **task.context._asdict(),
        # JavaScript counts UTF-16 units, of which an emoji has two.
        "selection": [len(utterance[:offset].encode("utf-16-le")) // 2 for offset in likely_gap(utterance)],
        "suggestion": task.suggestion,
        "verdict": task.verdict,
        "rewrite": task.rewrite,
    }
