PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
LOWEST := .venv/lowest
WORKERS ?= -n 2

.PHONY: install learn demo lab test test-slow test-browser test-packaging test-lowest test-hub test-r lint release drift example

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# A learner works in a copy, so that `git pull` never meets their answers.
learn: install
	test -d work || cp -R release work
	cd work && PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab lectures/01-collinearity.ipynb --ServerApp.root_dir=.

demo: install
	$(BIN)/course demo demo

lab: install
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab

test: install
	$(BIN)/pytest -q $(WORKERS) --dist loadfile

test-slow: install
	$(BIN)/pytest -q $(WORKERS) --dist loadfile -m slow

test-browser: install
	$(BIN)/pytest -q $(WORKERS) --dist loadfile -m browser

test-packaging: install
	$(BIN)/pytest -q $(WORKERS) -m packaging

# Every dependency at the lowest version that pyproject.toml allows, and then standalone notebooks in a bare kernel.
test-lowest: install
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable . 'pytest>=9' 'pytest-xdist>=3.6' 'pyyaml>=6.0.1'
	$(LOWEST)/bin/pytest -q $(WORKERS) --dist loadfile --disable-warnings tests/stats/test_against_r.py tests/checks \
		tests/pages/test_feedback.py tests/pages/test_markup.py tests/lms/test_round_trip.py tests/lms/test_text_and_times.py
	$(LOWEST)/bin/pytest -q --disable-warnings tests/units/test_variants.py -k pinned
	$(LOWEST)/bin/course check --seeds 0 ps2
	$(BIN)/pytest -q $(WORKERS) -m lowest tests/standalone

# As root: it makes three Unix accounts, and removes them.
test-hub: install
	$(BIN)/pytest -q -m hub tests/hub

# Needs R, with the packages pls, glmnet, car and MASS.
test-r: install
	$(BIN)/pytest -q $(WORKERS) -m r tests/site

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

release: install
	$(BIN)/course release

drift: install
	$(BIN)/course release --check

# The one graded notebook that git keeps.
example: install
	$(BIN)/course demo demo --only ps2
	rm -rf autograded/simulated-example
	mkdir -p autograded/simulated-example/ps2-pca-by-hand
	cp demo/autograded/mistaken01*/ps2-pca-by-hand/*.ipynb autograded/simulated-example/ps2-pca-by-hand/
	$(BIN)/ruff format autograded/simulated-example
