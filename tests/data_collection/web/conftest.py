import pytest


@pytest.fixture
def location(tmp_path):
    return str(tmp_path / "study.db")
