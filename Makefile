PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/demo.installed
	$(BIN)/rewriter rewrite "Who is Messi?" "A footballer from Argentina." "How tall is he?"
	$(BIN)/python demo.py

test: .venv/dev.installed
	$(BIN)/pytest

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/demo.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[demo]"
	touch $@

# The tests run on this release of torch.
.venv/dev.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
