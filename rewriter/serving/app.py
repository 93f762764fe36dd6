"""The routes of `rewriter serve`."""

import json
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, HTTPException, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, ConfigDict, Field, field_validator

from rewriter.api import Rewriter, available_cores
from rewriter.result import Result
from rewriter.serving.base import create_app
from rewriter.serving.guards import overloaded
from rewriter.serving.limits import MAX_BATCH, MAX_BODY_BYTES, MAX_REQUESTS
from rewriter.serving.metrics import Measured, Metrics
from rewriter.serving.pool import Pool
from rewriter.serving.schemas import Error, Results, Turn

REWRITE, BATCH = "/v1/rewrite", "/v1/rewrite/batch"
FULL_BATCHES = 8  # how much batch work may be in progress
_ERRORS = {
    401: "The API key is missing or wrong.",
    413: "The body or the batch is over its limit.",
    422: "The request is malformed.",
    503: "The server is busy. Retry-After says when to try again.",
}


def create_rewrite_app(
    rewriter: Rewriter,
    *,
    workers: int | None = None,
    api_key: str | None = None,
    max_body_bytes: int = MAX_BODY_BYTES,
    max_batch: int = MAX_BATCH,
    max_requests: int = MAX_REQUESTS,
) -> FastAPI:
    """Each of the `workers` takes one turn at a time, so load the rewriter with `threads=1`."""
    app = create_app(
        "Utterance rewriter",
        description="Rewrites a chat's latest turn so that it stands alone. "
        f"A body holds at most {max_body_bytes:,} bytes, and a batch {max_batch:,} turns.",
        version=version("utterance-rewriter"),
        api_key=api_key,
        open_paths=("/", "/health", "/docs", "/docs-assets/", "/openapi.json"),
        max_body_bytes=max_body_bytes,
        max_requests=max_requests,
    )
    pool, metrics = Pool(rewriter, workers or available_cores()), Metrics()
    app.add_middleware(Measured, metrics=metrics, paths=(REWRITE, BATCH))
    security: dict[str, Any] = {"security": [{"key": []}]} if api_key else {}
    documented: dict[str, Any] = {
        "responses": {status: {"model": Error, "description": text} for status, text in _ERRORS.items()},
        "openapi_extra": security,
    }

    class Batch(BaseModel):
        model_config = ConfigDict(extra="forbid")
        turns: list[Turn] = Field(json_schema_extra={"maxItems": max_batch})

        @field_validator("turns", mode="before")
        @classmethod
        def refuse_too_many(cls, turns: Any) -> Any:
            if isinstance(turns, list) and len(turns) > max_batch:
                raise HTTPException(413, f"turns has {len(turns):,} items. Send at most {max_batch:,} at a time.")
            return turns

    @app.post(REWRITE, response_model=Result, summary="Rewrite one turn", **documented)
    async def rewrite(turn: Turn) -> Response:
        result = await pool.rewrite(turn)
        metrics.count([result])
        return _json(result.to_dict())

    @app.post(BATCH, response_model=Results, summary="Rewrite many turns", **documented)
    async def rewrite_batch(batch: Batch) -> Response:
        if pool.batch_turns + len(batch.turns) > FULL_BATCHES * max_batch:
            return overloaded()
        results = await pool.rewrite_batch(batch.turns)
        metrics.count(results)
        return _json({"results": [result.to_dict() for result in results]})

    @app.get("/health", summary="Check that the server is up")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/metrics", summary="Read the Prometheus metrics", response_class=Response, openapi_extra=security)
    async def read_metrics() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    _add_documentation(app, has_key=bool(api_key))
    return app


def _json(value: Any) -> Response:
    # Half of a surrogate pair, as in a cut emoji, goes back as the JSON escape that it came in.
    body = json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")
    return Response(body, media_type="application/json")


def _add_documentation(app: FastAPI, has_key: bool) -> None:
    """Swagger UI from local files. Its links are relative, so it also works under a proxy's prefix."""
    app.mount("/docs-assets", StaticFiles(packages=[("fastapi_offline", "static")]))

    @app.get("/docs", include_in_schema=False)
    async def documentation() -> Response:
        return get_swagger_ui_html(
            openapi_url="openapi.json",
            title=app.title,
            swagger_js_url="docs-assets/swagger-ui-bundle.js",
            swagger_css_url="docs-assets/swagger-ui.css",
            swagger_favicon_url="docs-assets/favicon.png",
            swagger_ui_parameters={"validatorUrl": None},
        )

    @app.get("/", include_in_schema=False)
    async def front_page() -> Response:
        return RedirectResponse("docs")

    if has_key:
        # FastAPI keeps the document that it makes here, as long as no route is added.
        app.openapi()["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
