PYTHON ?= python3
TORCH ?= torch==2.13.0
BIN := $(CURDIR)/.venv/bin

.PHONY: demo test test-slow

demo: .venv/.train
	PATH="$(BIN):$$PATH" sh examples/demo.sh

test: .venv/.test
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	"$(BIN)/pytest" -q -m "not slow"

# Downloads, longer training, a browser and several processes. `.ci/install-system-packages` installs what they need.
test-slow: .venv/.test
	"$(BIN)/pytest" -q -m slow

.venv/.train: pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Dragoman needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install -q "$(TORCH)" -e ".[train]"
	touch $@

.venv/.test: .venv/.train
	"$(BIN)/python" -m pip install -q -e ".[test]"
	touch $@
