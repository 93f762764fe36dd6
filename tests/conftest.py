import os
import shutil

import pytest
from hypothesis import settings

pytest_plugins = ["tests.llama"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def rewriter():
    """The bundled model."""
    from rewriter import Rewriter

    return Rewriter.load()


@pytest.fixture(scope="session")
def require_program():
    """Find a program. Without it a test is skipped, except in CI, where it fails."""

    def find(name, path=None):
        found = shutil.which(name) or (path and shutil.which(name, path=path))
        if not found:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")
        return found

    return find
