PYTHON ?= python3
BIN := .venv/bin
# Files are handed out in the order that tests/conftest.py gives them.
PYTEST := $(BIN)/pytest --ignore tests/spark --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo app fetch lint test test-quick test-python test-install test-spark test-frontend frontend format accurate model fast multilingual clauses benchmark

demo: .venv/base
	$(BIN)/arde analyze examples/reviews.csv --by product -o out/results.xlsx --report out/report.html

app: .venv/base
	$(BIN)/arde app

test: lint test-python

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-python: .venv/dev
	$(PYTEST)

test-quick: .venv/dev
	$(PYTEST) -m "not slow" --ignore tests/training

# Tests download nothing. They build `multilingual` from the encoder that this leaves in the
# Hugging Face cache, which a model that is ready in your own cache would not fetch again.
fetch: .venv/dev
	ARDE_CACHE=.venv/cache $(BIN)/arde models --fetch multilingual

# The extras hold some libraries back, so only a fresh base install shows what users get.
test-install:
	rm -rf .venv-base && $(PYTHON) -m venv .venv-base
	.venv-base/bin/pip wheel --quiet --no-deps --wheel-dir .venv-base/dist .
	.venv-base/bin/python .ci/size.py .venv-base/dist/*.whl
	.venv-base/bin/pip install --quiet .venv-base/dist/*.whl
	.venv-base/bin/arde analyze examples/reviews.csv --topics examples/topics.toml \
		-o .venv-base/results.xlsx --report .venv-base/report.html
	.venv-base/bin/arde report .venv-base/results.xlsx
	.venv-base/bin/python -c "import arde.app.web, platformdirs, uvicorn"
	! .venv-base/bin/pip show --quiet torch
	.venv-base/bin/python .ci/wheels.py

# Needs Java 17 or 21.
test-spark: .venv/spark
	$(BIN)/pytest tests/spark

# These two need Node 18 or later.
test-frontend: frontend/node_modules/.package-lock.json
	cd frontend && npm run --silent check

frontend: frontend/node_modules/.package-lock.json
	cd frontend && npm run --silent format && npm run --silent build

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	cd frontend && npm ci --no-audit --no-fund

format: .venv/dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# These need the benchmarks: `arde data --download all`, or ARDE_DATA.
accurate: .venv/dev
	$(BIN)/python recipes/accurate_model.py

model: .venv/dev
	$(BIN)/python recipes/default_model.py

fast: .venv/dev
	$(BIN)/python recipes/fast_model.py

multilingual: .venv/dev
	$(BIN)/python recipes/multilingual_model.py

clauses: .venv/dev
	$(BIN)/python recipes/clause_encoder.py
	$(BIN)/python recipes/clause_names.py
	$(BIN)/python recipes/fault_bridge.py

benchmark: .venv/dev
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/stages.py
	$(BIN)/python benchmarks/job_stages.py
	$(BIN)/python benchmarks/against_release.py
	$(BIN)/python benchmarks/streaming.py
	$(BIN)/python benchmarks/load.py
	$(BIN)/python benchmarks/findings.py
	$(BIN)/python benchmarks/languages.py
	$(BIN)/python benchmarks/detection.py
	$(BIN)/python benchmarks/topics.py
	$(BIN)/python benchmarks/problems.py
	$(BIN)/python benchmarks/editing.py
	$(BIN)/python benchmarks/themes.py fabsa
	$(BIN)/python benchmarks/themes.py patients
	$(BIN)/python benchmarks/app.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("arde needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/spark: .venv/dev
	$(BIN)/pip install --quiet --editable '.[spark]'
	@touch $@

.venv/dev: pyproject.toml requirements-dev.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements-dev.txt --editable '.[train,llm,parquet,serve]'
	@touch $@ .venv/base
