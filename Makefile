PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark requirements

demo: .venv/installed
	-@$(BIN)/python manage.py models fetch
	@$(BIN)/python manage.py demo

test: .venv/installed
	-@$(BIN)/python manage.py models fetch
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/tools node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx tsc

benchmark: .venv/tools
	$(BIN)/python -m benchmarks $(TOPICS)

requirements: .venv/tools
	$(BIN)/uv pip compile pyproject.toml --extra nxt --extra test --universal --python-version 3.11 \
		--custom-compile-command "make requirements" --no-annotate --quiet --output-file requirements.txt
	echo "# pylibfreenect2 (Kinect v2) needs a build recipe: see docs/hardware.md." >> requirements.txt

.venv/installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/tools: .venv/installed pyproject.toml
	$(BIN)/python -m pip install --quiet -c requirements.txt -e ".[lint,benchmark]"
	touch $@

node_modules: package-lock.json
	npm ci --silent
	touch $@
