PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
UV := uv==0.13.15

.PHONY: run up cluster test lint install requirements bench model

# NEWS reaches the shell as a variable, so spaces and quotes in a path are safe.
export NEWS
run: $(READY)
	@$(BIN)/protestwire demo $${NEWS:+-- "$$NEWS"}

up: $(READY)
	@$(BIN)/protestwire up

cluster: .env
	docker compose up --build --detach

.env:
	@$(PYTHON) docker/make_env.py

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The peers have an environment of their own. DEVICE=gpu compares on a GPU.
DATA ?= $(PROTESTWIRE_TEST_DATA)
export DATA
bench: $(READY) .bench/.ready
	$(BIN)/python benchmarks/speed.py "$${DATA:?set DATA to the folder that holds eval/}" \
		.bench/bin/python --device $(or $(DEVICE),cpu)

.bench/.ready: benchmarks/requirements.txt
	$(PYTHON) -m venv .bench
	.bench/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

model: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" bash examples/train-shipped-model.sh "$${DATA:?set DATA to the folder that holds train/}"

install: $(READY)

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	@echo "Installing into .venv (first use only)"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check $(UV)
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.txt -e .
	@touch $@

# Pin again after changing the dependencies in pyproject.toml.
requirements:
	$(BIN)/uv pip compile --quiet pyproject.toml --extra celery --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make requirements" -o requirements.txt
