import os

import pytest

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"


@pytest.fixture(scope="session")
def standalone(rewriter):
    """What every adapter must make of the turn that these tests share."""
    text = rewriter.rewrite("How tall is he?", ["Who is Messi?", "Messi is a footballer."]).text
    assert "Messi" in text
    return text
