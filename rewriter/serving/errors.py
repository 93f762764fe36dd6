"""Every error is `{"detail": "a sentence with the cause and the fix"}`, and never echoes the request."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.responses import JSONResponse

from rewriter.errors import EndpointError, InputError

_MOST_PROBLEMS = 5


def error_response(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    # JSON can carry half of a surrogate pair into a message, and UTF-8 cannot.
    return JSONResponse({"detail": detail.encode(errors="backslashreplace").decode()}, status, headers)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):  # FastAPI parses only what is declared to be JSON
            return error_response(415, "The body must be JSON. Send the header Content-Type: application/json.")
        return error_response(422, " ".join(map(_describe, error.errors()[:_MOST_PROBLEMS])))

    @app.exception_handler(InputError)
    async def bad_input(request: Request, error: InputError) -> Response:
        return error_response(422, str(error))

    @app.exception_handler(EndpointError)
    async def bad_endpoint(request: Request, error: EndpointError) -> Response:
        return error_response(502, str(error))


def _describe(problem: Mapping[str, Any]) -> str:
    part, *path = problem["loc"]
    if problem["type"] == "json_invalid":
        return f"The body is not valid JSON ({problem['ctx']['error']} at character {path[0]})."
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in path)
    message = problem["msg"]
    if problem["type"] == "extra_forbidden":
        message = "Unknown field; check its spelling or remove it"
    elif problem["type"] in ("model_type", "model_attributes_type"):
        message = "Input should be a JSON object"
    return f"{field.removeprefix('.') or part}: {message.rstrip('.')}."
