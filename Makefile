PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint snapshots screenshots bench wheel

demo: $(VENV)/.product
	$(BIN)/ida-tui --demo

test: lint
	$(BIN)/pytest --numprocesses auto

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

snapshots: $(VENV)/.tools
	$(BIN)/pytest tests/looks --snapshot-update

screenshots: $(VENV)/.product
	TZ=CST-8 IDA_LANG=en $(BIN)/python -m tools.screenshots
	TZ=CST-8 IDA_LANG=zh $(BIN)/python -m tools.screenshots

bench: $(VENV)/.tools
	$(BIN)/python -m bench $(ARGS)

wheel: $(VENV)/.tools
	$(BIN)/python -m build --wheel

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/.tools: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	touch $@ $(VENV)/.product
