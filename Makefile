PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check bench

run: .venv/app-installed  ## Install what is missing and open the app
	$(BIN)/narrsim app

test: .venv/dev-installed  ## Install what is missing and run the tests
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder $(ARGS)

check: .venv/dev-installed  ## Style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/app-installed  ## Speed ratios: make bench REMAKES=folder REFERENCE=script.py
	$(BIN)/python -m benchmarks $(if $(REMAKES),--remakes $(REMAKES)) $(if $(REFERENCE),--reference $(REFERENCE)) $(ARGS)

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) install.py
	touch $@

.venv/dev-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/pip install --disable-pip-version-check --no-compile --requirement requirements-dev.txt
	touch $@
