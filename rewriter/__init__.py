"""Rewrite a chat's latest turn so that it stands alone."""

from rewriter.api import Rewriter
from rewriter.errors import EndpointError, InputError, ModelError, RewriterError
from rewriter.result import Edit, Result, Source

__all__ = [
    "Edit",
    "EndpointError",
    "InputError",
    "ModelError",
    "Result",
    "Rewriter",
    "RewriterError",
    "Source",
]
