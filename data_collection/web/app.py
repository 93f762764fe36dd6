"""A study's server. It keeps no state, so it may be killed at any time, and several may share a database."""

import logging
from functools import cache, partial

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from data_collection.store.queue import NameTakenError, NotYoursError, UnknownWorkerError
from data_collection.store.study import DatabaseError, Study
from data_collection.store.tasks import Context
from data_collection.web.owner_routes import owner_routes
from data_collection.web.pages import MECHANICAL_TURK, STATIC, PrivateHeaders, page
from data_collection.web.worker_routes import WrongAccessCodeError, worker_routes
from rewriter import Rewriter
from rewriter.serving.base import create_app
from rewriter.serving.errors import error_response

_MAX_BODY_BYTES = 256_000
# With the code, the page says it in the worker's language.
_REFUSALS = {
    UnknownWorkerError: (401, "unknown_worker"),
    WrongAccessCodeError: (403, "wrong_access_code"),
    NotYoursError: (403, "not_yours"),
    NameTakenError: (409, "name_taken"),
}


def study_app(study: Study, rewriter: Rewriter | None = None) -> FastAPI:
    """`rewriter` makes the suggestions, if the study shows any; by default the bundled model does."""
    load_bundled = cache(Rewriter.load)

    def suggest(context: Context) -> str:
        return (rewriter or load_bundled()).rewrite(context.utterance, context.history).text

    app = create_app("Rewrite study", max_body_bytes=_MAX_BODY_BYTES, openapi_url=None)
    app.add_middleware(PrivateHeaders)
    app.include_router(worker_routes(study, suggest))
    app.include_router(owner_routes(study))
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind, (status, code) in _REFUSALS.items():
        app.add_exception_handler(kind, partial(_refuse, status, code))
    app.add_exception_handler(DatabaseError, _database_down)

    @app.get("/")
    def worker_page() -> Response:
        return page("worker.html", partner=MECHANICAL_TURK)

    @app.get("/health")
    def health() -> dict[str, str]:
        with study.read():
            return {"status": "ok"}

    return app


def _refuse(status: int, code: str, request: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error), "code": code}, status)


def _database_down(request: Request, error: Exception) -> Response:
    logging.getLogger(__name__).error("%s", error)  # it names the database, so it is for the owner alone
    return error_response(503, "The study's database cannot be reached. Try again shortly.")
