HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin
NEED := sh scripts/need.sh

.PHONY: golden reference run install node test browsers check bench chaos fuzz

run: .venv/serves
	@$(NEED) redis
	$(BIN)/duckhall serve --host $(HOST) --port $(PORT) $(FLAGS)

install: .venv/installed
	@$(NEED) redis

.venv/serves: pyproject.toml
	@sh scripts/venv.sh server $(PYTHON)
	$(BIN)/pip install --quiet --editable '.[server]'
	touch $@

.venv/installed: pyproject.toml .python-version
	@sh scripts/venv.sh dev $(PYTHON)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/serves

node:
	@$(NEED) node

node_modules/.package-lock.json: package.json package-lock.json | node
	npm ci --no-audit --no-fund

test: install node_modules/.package-lock.json
	@$(NEED) chromium
	@$(NEED) nginx
	$(BIN)/pytest --numprocesses 3 --dist worksteal --ignore tests/browsers

browsers: install
	@$(NEED) webkit
	@$(NEED) firefox
	@$(NEED) nginx
	@$(NEED) openssl
	$(BIN)/pytest --numprocesses 2 --dist loadgroup tests/browsers

check: .venv/installed node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/duckhall schema | node scripts/protocol-types.js
	npx tsc
	npx biome ci --error-on-warnings

bench: install node
	$(BIN)/python -m tests.bench $(FLAGS)

golden: .venv/installed
	$(BIN)/python -m tests.logs.golden
	$(MAKE) reference

reference: .venv/installed
	$(BIN)/python scripts/reference.py

chaos: install
	@$(NEED) nginx
	$(BIN)/python -m tests.chaos $(FLAGS)

fuzz: install
	$(BIN)/python -m tests.fuzz $(FLAGS)
