PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint docs soak fuzz bench strength

demo: $(VENV)/.run
	$(BIN)/pbem demo

test: $(VENV)/.test
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict pbem
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.3.11 ci

docs: $(VENV)/.run
	for name in $$($(BIN)/python -c 'import pbem.rules; print(*pbem.rules.NAMES)'); do \
		$(BIN)/pbem rules $$name --format markdown > docs/rules/$$name.md; \
	done

soak: $(VENV)/.test
	$(BIN)/python tests/soak.py 200

fuzz: $(VENV)/.test
	$(BIN)/python -m pytest -q -n auto --hypothesis-profile=long tests/fuzz

bench: $(VENV)/.bench
	$(BIN)/python bench/speed.py

strength: $(VENV)/.run
	$(BIN)/python bench/strength.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@
