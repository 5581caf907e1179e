PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal
DEMO := work_dirs/msnet_demo

# Only the few modules that get imported are compiled, which saves a minute; they must be kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint

# --resume continues an interrupted demo. Delete $(DEMO) to train it again.
demo: $(VENV)/.installed
	$(BIN)/mmvidpred train configs/msnet/msnet_demo.py --work-dir $(DEMO) --resume
	$(BIN)/mmvidpred test configs/msnet/msnet_demo.py $(DEMO)/model.safetensors --work-dir $(DEMO)
	@echo "Truth beside prediction: $(DEMO)/pictures/test.gif"

test: $(VENV)/.installed-tests
	$(PYTEST) -m 'not slow'

test-all: $(VENV)/.installed-tests
	$(PYTEST)

lint: $(VENV)/.installed-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.installed: pyproject.toml $(wildcard requirements/*.txt)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q --no-compile -c requirements/constraints.txt -e .
	touch $@

$(VENV)/.installed-tests: $(VENV)/.installed
	$(BIN)/pip install -q --no-compile -c requirements/constraints.txt -e '.[tests]'
	touch $@
