import pytest

from chatbot import Chatbot
from chatbot.cli import KNOWLEDGE
from rewriter import Rewriter
from tests.chatbot.stubs import LatestName


@pytest.fixture(scope="module", autouse=True)
def cache_folder(tmp_path_factory):
    """Keeps the tests out of the user's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REWRITER_CACHE", str(folder))
        yield folder


@pytest.fixture
def stub():
    return Rewriter(LatestName())


@pytest.fixture
def chatbot(stub):
    """On the bundled knowledge base."""
    return Chatbot.from_documents(KNOWLEDGE, rewriter=stub, cache=False)


@pytest.fixture
def folder(tmp_path):
    """Writes files, given by name, and returns their folder."""

    def write(files):
        root = tmp_path / "documents"
        root.mkdir(exist_ok=True)
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return write
