# `make lab` and `make test` set up all that they need inside this folder.
PYTHON ?= python3
VENV ?= .venv
HOSTS_VENV ?= .venv-hosts
BIN := $(abspath $(VENV))/bin
# The types in protocol.ts are made from the Python files here.
FRONT_END := $(filter-out %/protocol.ts,$(shell find js/src js/styles -type f)) js/deno.json \
	$(wildcard js/*.py mdswidget/widget/*.py) mdswidget/export/protocol.py mdswidget/charts/colours.py

.PHONY: lab test test-hosts lint bundle notebooks pictures

lab: $(VENV)/.lab
	cd notebooks && $(BIN)/jupyter lab --allow-root $(LAB_OPTIONS) 01-first-map.ipynb

test: lint
	cd js && $(BIN)/deno test --quiet
	$(BIN)/python -m scripts.ensure_browser
	$(BIN)/pytest --nbval-lax --nbval-current-env tests notebooks

# Firefox, marimo, Voilà, Panel, nbconvert and reopened notebooks. The environment is apart, since
# these hosts add extensions to JupyterLab.
test-hosts: $(HOSTS_VENV)/.hosts
	$(HOSTS_VENV)/bin/python -m scripts.ensure_browser --firefox
	$(HOSTS_VENV)/bin/pytest tests/hosts

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd js && $(BIN)/deno fmt --check && $(BIN)/deno lint && $(BIN)/deno check src/loader.ts

bundle: $(VENV)/.test
	$(BIN)/python js/build_hook.py

notebooks: $(VENV)/.test
	$(BIN)/python -m scripts.refresh_notebooks

pictures: $(VENV)/.test
	$(BIN)/python -m scripts.ensure_browser
	$(BIN)/python -m scripts.pictures
	$(BIN)/python -m scripts.doc_figures

$(VENV)/.pip $(HOSTS_VENV)/.pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed. Name one: make PYTHON=python3.15")'
	$(PYTHON) -m venv $(@D)
	@touch $@

$(VENV)/.lab: $(VENV)/.pip pyproject.toml $(FRONT_END)
	$(BIN)/python -m pip install --quiet --editable '.[lab]'
	@touch $@

$(VENV)/.test: $(VENV)/.pip pyproject.toml $(FRONT_END)
	$(BIN)/python -m pip install --quiet --editable '.[lab]' --group test
	@touch $@ $(VENV)/.lab

$(HOSTS_VENV)/.hosts: $(HOSTS_VENV)/.pip pyproject.toml $(FRONT_END)
	$(@D)/bin/python -m pip install --quiet --editable '.[lab]' --group hosts
	@touch $@
