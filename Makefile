PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint build

lab: .venv/.plain  ## Open the course, on your own copy of the lessons in work/
	$(BIN)/descentlab start work

test: lint  ## Run every check and every test
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

build: .venv/.plain  ## Regenerate release/, notebooks/ and the sample in autograded/
	$(BIN)/descentlab build

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.plain: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/.plain
