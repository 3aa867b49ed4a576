PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
UV := uv==0.13.15

.PHONY: run up cluster check test lint install gpu requirements bench model coder codebook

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

# Many images set this, and then every process that a test starts compiles the package again.
check test: export PYTHONDONTWRITEBYTECODE :=
# Each core has a worker, and a waiting thread of OpenBLAS spins.
check test: export OPENBLAS_NUM_THREADS := 1

# The tests that need no server and no TensorFlow.
check: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal --quiet --quick

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# The peers have an environment of their own. DEVICE=gpu compares on a GPU.
AGAINST ?= fcf79b4
DATA ?= $(PROTESTWIRE_TEST_DATA)
export DATA
bench: export PROTESTWIRE_DEVICE = $(or $(DEVICE),cpu)
bench: $(READY) .bench/.ready
	$(BIN)/python benchmarks/speed.py "$${DATA:?set DATA to the folder that holds eval/}" \
		.bench/bin/python --device $$PROTESTWIRE_DEVICE
	$(BIN)/python benchmarks/whole_run.py "$$DATA/eval/glocon-articles.jsonl" $(AGAINST)
	$(BIN)/python benchmarks/articles.py "$$DATA/eval/glocon-articles.jsonl"
	$(BIN)/python benchmarks/screening.py "$$DATA"

.bench/.ready: benchmarks/requirements.txt
	$(PYTHON) -m venv .bench
	.bench/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

model: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" bash examples/train-shipped-model.sh "$${DATA:?set DATA to the folder that holds train/ and news/}"

coder: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" bash examples/train-shipped-coder.sh "$${DATA:?set DATA to the folder that holds train/ and news/}"

codebook: $(READY)
	$(BIN)/python docs/write_codebook.py

install: $(READY)

# ONNX Runtime's two builds have the same files, so the one for CPUs must go first.
gpu: $(READY)
	$(BIN)/uv pip uninstall --quiet --python $(BIN)/python onnxruntime onnxruntime-gpu
	$(BIN)/uv pip install --quiet --python $(BIN)/python -c requirements.txt -r requirements-gpu.txt

# requirements.txt holds every extra but `gpu`.
$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("Python 3.11, 3.12 or 3.13 is needed, as in: make PYTHON=python3.13")'
	@echo "Installing into .venv (first use only)"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check $(UV)
	@$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.txt -e .
	@touch $@

# Pin again after changing the dependencies in pyproject.toml.
requirements:
	$(BIN)/uv pip compile --quiet pyproject.toml --universal --python-version 3.11 \
		--extra train --extra baselines --extra remote --extra celery --extra dev \
		--no-annotate --custom-compile-command "make requirements" -o requirements.txt
	$(BIN)/uv pip compile --quiet pyproject.toml --universal --python-version 3.11 --extra gpu \
		-c requirements.txt --no-annotate --no-header \
		| grep -E '^(nvidia-|onnxruntime-gpu)' >requirements-gpu.txt
