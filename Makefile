PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := work_dirs/msnet_demo

.PHONY: demo test lint

# --resume continues an interrupted demo. Delete $(DEMO) to train it again.
demo: $(VENV)/.installed
	$(BIN)/mmvidpred train configs/msnet/msnet_demo.py --work-dir $(DEMO) --resume
	$(BIN)/mmvidpred test configs/msnet/msnet_demo.py $(DEMO)/model.safetensors --work-dir $(DEMO)
	@echo "Truth beside prediction: $(DEMO)/pictures/test.gif"

test: $(VENV)/.installed-tests
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/.installed-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.installed: pyproject.toml $(wildcard requirements/*.txt)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -c requirements/constraints.txt -e .
	touch $@

$(VENV)/.installed-tests: $(VENV)/.installed
	$(BIN)/pip install -q -c requirements/constraints.txt -e '.[tests]'
	touch $@
