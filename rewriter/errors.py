"""The errors that users see. Each names the cause and the fix."""

from importlib.util import find_spec


class RewriterError(Exception):
    """Base of every error that this project raises on purpose."""


class InputError(RewriterError, ValueError):
    """An argument, a message or a row of a file is not what was expected."""


class ModelError(RewriterError):
    """A model is missing, damaged or from a later release."""


class EndpointError(RewriterError):
    """A language-model endpoint failed or gave an unusable reply."""


def require_extra(extra: str, *modules: str) -> None:
    """Raise an error with the install command unless every module is installed."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise RewriterError(
            f"This needs {', '.join(missing)}. Install the '{extra}' extra: "
            f'run pip install ".[{extra}]" in a checkout of utterance-rewriter.'
        )
