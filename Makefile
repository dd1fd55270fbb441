PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check

.PHONY: install dev demo test test-services lint lock settings

install: .venv/installed
dev: .venv/installed-dev

.venv/installed: requirements.txt pyproject.toml
	@echo "Installing into .venv, which takes a few minutes." >&2
	@$(PYTHON) -m venv .venv
	@$(PIP) --editable ".[vectors]"
	@touch $@

.venv/installed-dev: requirements/dev.txt .venv/installed
	@echo "Installing the tools for testing." >&2
	@$(PIP) --requirement $<
	@touch $@

demo: install
	$(BIN)/footnote research --no-web $(addprefix --file ,$(wildcard data/sample/*)) \
		"How does a heat pump work, what does it cost, and how much noise does it make?"

test: dev
	$(BIN)/pytest -q -n auto

# Needs PostgreSQL, Chromium and Ollama: see docs/development.md. One at a time, as each starts
# processes enough for a small machine.
test-services: dev
	$(BIN)/pytest -q -m services

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

lock: dev
	$(LOCK) requirements/core.in requirements/vectors.in --output-file requirements.txt $(ARGS)
	$(LOCK) requirements/core.in -c requirements.txt --output-file requirements/core.txt $(ARGS)
	$(LOCK) requirements/dev.in -c requirements.txt --output-file requirements/dev.txt $(ARGS)

# Writes .env.example and docs/settings.md from the settings' own descriptions.
settings: dev
	$(BIN)/python -m tests.settings_pages

# `make bench-speed DATA=folder` runs benchmarks/speed.py, and so on. ARGS are passed along.
bench-%: dev
	$(BIN)/python -m benchmarks.$(subst -,_,$*) $(DATA) $(ARGS)
