PYTHON ?= python3
BIN := .venv/bin
BENCH := .venv-bench/bin
BENCHMARKS ?= groups closure hierarchy forecast_suite forecast_accuracy forecast_speed forecast_daily ranges circular decision panels algebra reading roles startup command growth limits

.PHONY: demo serve docs test bench install-check oldest-check statsforecast-check

demo: .venv/installed
	@$(BIN)/penumbral demo

serve: .venv/installed-web
	@$(BIN)/penumbral serve

docs: .venv/installed-docs
	$(BIN)/python docs/generate.py
	$(BIN)/mkdocs build

test: .venv/installed-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto

# The peers live in an environment of their own: several are GPL, and some pin old libraries.
bench: .venv-bench/installed
	@for name in $(BENCHMARKS); do $(BENCH)/python -m benchmarks.$$name || exit; done

install-check:
	PYTHON=$(PYTHON) bash .ci/check-install

# statsforecast holds pandas back, so the other tests do not share its environment.
statsforecast-check:
	$(PYTHON) -m venv .venv-statsforecast
	.venv-statsforecast/bin/pip install --quiet --editable . hypothesis pytest statsforecast
	.venv-statsforecast/bin/pytest tests/forecasting/test_statsforecast.py

oldest-check:
	$(PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/pip install --quiet --editable ".[test]" \
		$$(grep -oE '"[a-z0-9-]+(\[[a-z,]+\])?>=[0-9.]+' pyproject.toml | tr -d '"' | sed 's/>=/==/')
	.venv-oldest/bin/pytest --numprocesses auto

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-%: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@ .venv/installed

.venv-bench/installed: pyproject.toml benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	$(BENCH)/pip install --quiet --editable . --requirement benchmarks/requirements.txt
	@touch $@
