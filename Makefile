PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# The folder of real data for the benchmarks. docs/development.md gives its layout.
DATA ?= $(HITORMISS_DATA)

.PHONY: serve test lint bench soak constraints

serve: .venv/.app
	$(BIN)/hitormiss serve

test: .venv/.tools
	$(BIN)/python -m pytest

# What mypy infers for a tuple of mixed types can depend on the hash seed.
lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONHASHSEED=0 $(BIN)/mypy

bench: .venv/.tools
	$(BIN)/python -m benchmarks.serving $(DATA)
	$(BIN)/python -m benchmarks.library $(DATA)
	$(BIN)/python -m benchmarks.scoring $(DATA)

soak: .venv/.tools
	$(BIN)/python -m benchmarks.soak
	$(BIN)/python -m benchmarks.rolling_restart

# Pins the newest versions that work together. Run it with the oldest supported Python.
constraints:
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet --editable . --group test --group lint
	$(BIN)/python -m pip freeze --all --exclude-editable --exclude setuptools > constraints.txt

.venv/.app: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --upgrade pip
	$(INSTALL) --editable .
	touch $@

.venv/.tools: .venv/.app
	$(INSTALL) --group test --group lint
	touch $@
