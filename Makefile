PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs bench wheel-test

demo: .venv/app-installed
	$(BIN)/taxotui demo

test: .venv/all-installed
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA names the folder of public data that docs/benchmarks.md describes.
bench: .venv/all-installed
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)
	RANDOM_KEY_ROUNDS=60 $(BIN)/pytest -n 2 tests/tui/test_random_keys.py
ifdef DATA
	$(BIN)/python -m benchmarks.expansion $(DATA)
	$(BIN)/python -m benchmarks.classify $(DATA)
	$(BIN)/python -m benchmarks.classifier $(DATA)
endif

# Installs a built wheel, without extras, in a new environment, and uses it there.
wheel-test: .venv/all-installed
	$(BIN)/pytest -m wheel

# Rewrites the generated pages and the screenshot.
docs: .venv/all-installed
	$(BIN)/python -m tests.docs.generate

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "taxotui needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/all-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev,ray,test-model,train]'
	@touch $@ .venv/app-installed
