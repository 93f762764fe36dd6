"""The app on which each of the project's servers builds."""

from collections.abc import Collection
from typing import Any

from fastapi import FastAPI

from rewriter.serving.errors import handle_errors
from rewriter.serving.guards import ApiKey, BodyLimit, Overload
from rewriter.serving.limits import MAX_BODY_BYTES, MAX_REQUESTS


def create_app(
    title: str,
    *,
    api_key: str | None = None,
    open_paths: Collection[str] = ("/health",),
    max_body_bytes: int = MAX_BODY_BYTES,
    max_requests: int = MAX_REQUESTS,
    **fastapi_options: Any,
) -> FastAPI:
    """An app without routes that answers 401, 408, 413, 415, 422 (InputError), 502 (EndpointError) and 503.

    `open_paths` need no key and are served under any load. One that ends in a slash, except "/", covers all
    below it. FastAPI's documentation pages are off, because they load scripts from another site.
    """
    app = FastAPI(title=title, docs_url=None, redoc_url=None, **fastapi_options)
    handle_errors(app)
    # The last one added sees a request first.
    app.add_middleware(Overload, max_requests=max_requests, open_paths=[*open_paths, "/metrics"])
    app.add_middleware(BodyLimit, max_bytes=max_body_bytes)
    if api_key:
        app.add_middleware(ApiKey, key=api_key, open_paths=open_paths)
    return app
