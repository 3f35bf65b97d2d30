PYTHON ?= python3
BIN := .venv/bin
ENVIRONMENT := .venv/installed

.PHONY: figures lander test test-pipeline lint bench docs lock

figures: $(ENVIRONMENT)
	$(BIN)/snakemake --cores all results/figures

# LunarLander's physics, which needs swig and a C++ compiler.
lander: $(ENVIRONMENT)
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[lander]"

test: $(ENVIRONMENT)
	$(BIN)/pytest --numprocesses auto -m "not pipeline"

test-pipeline: $(ENVIRONMENT)
	$(BIN)/pytest --numprocesses auto -m pipeline

lint: $(ENVIRONMENT)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(ENVIRONMENT) .venv-peers/installed
	$(BIN)/python -m benchmarks

.venv-peers/installed: benchmarks/peers/requirements.txt benchmarks/peers/install.sh
	benchmarks/peers/install.sh
	touch $@

# Rewrites the manual of params.yaml from the schema.
docs: $(ENVIRONMENT)
	$(BIN)/python -m lookahead.pipeline.manual > docs/parameters.md

# The lock is a list of constraints, so each platform takes only the packages that it needs.
$(ENVIRONMENT): pyproject.toml requirements.lock
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[dev,slurm]"
	touch $@

# Pins what is installed now. Each build of torch pins its own CUDA libraries.
lock:
	$(BIN)/python -m pip freeze --exclude-editable \
		| sed -E -e 's/\+[a-z0-9.]+$$//' -e '/^(nvidia-|cuda-|triton=)/d' > requirements.lock
