PYTHON ?= python3
BIN := .venv/bin
# One more than the cores, since a test spends part of its time waiting.
WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
# The tests start many processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-models lint smoke chromium

demo: .venv/installed
	$(BIN)/redraft demo $(ARGS)

test: .venv/installed-dev chromium
	npm test
	$(BIN)/python -m pytest --numprocesses $(WORKERS) --dist worksteal $(ARGS)

# Takes tasks through a real llama-server, which it installs with a small model, and the local critic.
test-models: .venv/installed-models
	$(BIN)/python -m tests.real_models.install
	$(BIN)/python -m pytest -m models tests/real_models $(ARGS)

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run lint

# Installs Redraft outside the checkout, from a wheel and from a git URL, and tries the desk in Firefox.
smoke: .venv/installed-dev chromium
	$(BIN)/python -m tests.smoke

chromium: .venv/installed-dev
	@$(BIN)/python -m tests.browser.install

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Redraft needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --disable-pip-version-check --requirement requirements-dev.txt
	@touch $@

.venv/installed-models: requirements-models.txt requirements-local.txt .venv/installed-dev
	$(BIN)/python -m pip install --disable-pip-version-check --requirement requirements-models.txt
	@touch $@

node_modules/.package-lock.json: package.json package-lock.json
	npm ci
