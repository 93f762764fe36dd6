"""The bodies of requests and replies, which also make the OpenAPI document."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from rewriter.result import Result

_MESSAGE = {
    "type": "object",
    "properties": {
        "role": {"type": "string", "examples": ["user", "assistant"]},
        "content": {"anyOf": [{"type": "string"}, {"type": "array", "items": {}}, {"type": "null"}]},
    },
}
_ROLE_AND_TEXT = {"type": "array", "items": {"type": "string"}, "minItems": 2, "maxItems": 2}
_EXAMPLE: dict[str, Any] = {"utterance": "How tall is he?", "history": ["Who is Messi?", "A footballer."]}

# The library reads the messages, so that every interface accepts the same ones.
Message = Annotated[Any, WithJsonSchema({"anyOf": [{"type": "string"}, _MESSAGE, _ROLE_AND_TEXT]})]


class Turn(BaseModel):
    # Ignoring a misspelt `history` would pass every turn through as a first turn.
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [_EXAMPLE]})

    utterance: str = Field(description="The latest user turn.")
    history: list[Message] | None = Field(
        None,
        description="The turns before it, oldest first: messages, or strings that alternate and end with the "
        "assistant's turn.",
    )


class Results(BaseModel):
    results: list[Result] = Field(description="In the order of the turns.")


class Error(BaseModel):
    detail: str = Field(description="The cause and the fix.")
