PYTHON ?= python3
BIN := .venv/bin
RUNTIME := .venv/.runtime
DEV := .venv/.dev
LAST_RELEASE = $(lastword $(shell cat tests/promises/releases.txt))
export PATH := $(CURDIR)/$(BIN):$(PATH)
# The tests start hundreds of processes, and each would compile the package anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: serve demo test test-slow test-lowest test-newest release-check pages check-pages lint format stubs check-stubs cases mutation fuzz bots bot-gain fit-bot crashes whole-games webkit simulate bench

serve: $(RUNTIME) ## Start the referee on SQLite, with its pages
	$(BIN)/referee serve --web localhost:8080 $(ARGS)

demo: $(RUNTIME) ## Show a whole game over gRPC
	$(BIN)/referee demo $(ARGS)

test: $(DEV)
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

test-slow: $(DEV) ## The tests that start many processes or build environments
	$(BIN)/pytest -n 3 --dist worksteal -m 'slow and not long' $(ARGS)

test-lowest: $(DEV) ## The tests, at the lowest version of each dependency that pyproject.toml allows
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest --editable '.[dev]'
	$(BIN)/uv pip install --quiet --python .venv-lowest --upgrade --resolution lowest-direct \
		--requirements pyproject.toml --extra env --extra web --extra postgres --extra metrics --extra uvloop
	PATH="$(CURDIR)/.venv-lowest/bin:$$PATH" .venv-lowest/bin/pytest -n 3 --dist worksteal $(ARGS)

FETCHED_PYTHON := .venv-python/bin/python
test-newest: $(DEV) $(if $(NEWEST),,$(FETCHED_PYTHON)) ## The tests on Python 3.15, or on NEWEST=python3.14 or the like, with the newest dependencies
	$(BIN)/uv venv --quiet --clear --python $(or $(NEWEST),$(FETCHED_PYTHON)) .venv-newest
	$(BIN)/uv pip install --quiet --python .venv-newest --editable '.[dev]'
	PATH="$(CURDIR)/.venv-newest/bin:$$PATH" .venv-newest/bin/pytest -n 3 --dist worksteal $(ARGS)

# A missing tool fails its tests instead of skipping them.
release-check: export REFEREE_TESTS_NEED_ALL := 1
release-check: ## Before a release, beside .ci/run: all that takes too long for CI
	.ci/install default-jdk-headless libgeronimo-annotation-1.3-spec-java libgrpc-java libguava-java \
		libprotobuf-java protobuf-compiler-grpc-java-plugin
	$(MAKE) test-lowest test-newest simulate crashes whole-games webkit fuzz
	$(BIN)/pytest -m long --ignore tests/clients/test_relay_crashes.py \
		$(addprefix --ignore tests/,simulation operations pages records audit standings)

WEB := clients/web
pages: $(DEV) clients/typescript/node_modules/.ready $(WEB)/node_modules/.ready ## Rebuild the committed pages, and the types of their data
	$(BIN)/python $(WEB)/replay_schema.py | (cd $(WEB) && npm run --silent schema)
	cd clients/typescript && npm run --silent build
	cd $(WEB) && npm run --silent build

check-pages: pages ## Check the pages' types and style, and that the committed build is current
	cd $(WEB) && npm run --silent lint
	@! git status --porcelain referee/server/pages referee/replay/html $(WEB)/src/replay/schema.ts | grep '^.[^ ]' \
		|| { echo 'The built pages or their types were out of date. Commit them.'; exit 1; }

lint: $(DEV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	MYPYPATH=docs/examples $(BIN)/mypy docs/examples/*.py
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/buf breaking --against '.git#ref=$(LAST_RELEASE)'
	$(BIN)/griffe check referee --search . --against $(LAST_RELEASE) --extensions tests/promises/documented.py

format: $(DEV)
	$(BIN)/ruff format
	$(BIN)/ruff check --fix

stubs: $(DEV) .venv-protoc/.ready ## Regenerate referee/v1 from proto/
	proto/generate.sh .

check-stubs: $(DEV) .venv-protoc/.ready
	proto/generate.sh --check

cases: $(DEV) ## Regenerate the conformance cases from spec/
	$(BIN)/python -m tests.spec.generate

mutation: $(DEV) ## How many planted faults in the engine do the tests catch? ARGS='referee.engine.tricks.*' for a part
	$(BIN)/uv pip install --quiet --python $(BIN)/python 'mutmut>=3.10'
	set -f; $(BIN)/mutmut run $(ARGS)
	-$(BIN)/mutmut results | grep -v 'not checked'
	$(BIN)/mutmut export-cicd-stats
	$(BIN)/python -m tests.mutation

fuzz: $(DEV) ## A long run of the file readers on damaged input
	$(BIN)/pytest -m long tests/records tests/audit tests/standings

bots: $(DEV) ## The bot's strength over 1,000 games
	$(BIN)/python -m tests.benchmarks.bot_strength $(ARGS)

bot-gain: $(DEV) ## The bot against that of 1.0.0, over 4,000 deals played both ways
	$(BIN)/python -m tests.benchmarks.bot_gain $(ARGS)

fit-bot: $(DEV) ## Fit the bot's weights from nothing into build/weights.py, and play them against the committed ones
	$(BIN)/python -m tests.bots.fit $(ARGS)
	$(BIN)/referee match python:tests.bots.sides:fitted builtin --boards 5000 --seed 0 --jobs 2 --rules standard
	$(BIN)/referee match python:tests.bots.sides:fitted builtin --boards 5000 --seed 1 --jobs 2 --rules classic

crashes: $(DEV) ## 100 kills under load on each store, and a relay of 1,000 tables through its crashes
	$(BIN)/pytest -s -m long tests/operations tests/clients/test_relay_crashes.py

OTHER_BROWSERS := tests/pages/test_other_browsers.py
whole-games: $(DEV) ## Four browsers play a game of full length under each preset
	$(BIN)/pytest -s -m long tests/pages --ignore $(OTHER_BROWSERS) $(ARGS)

webkit: $(DEV) ## A hand and the desk in WebKit
	.ci/install webkit2gtk-driver xvfb
	$(BIN)/pytest -m long $(OTHER_BROWSERS) $(ARGS)

simulate: $(DEV) ## 1,700 seeded runs through crashes, store faults, clock steps, busy spells and players who stall
	$(BIN)/pytest -n 2 -m '' tests/simulation $(ARGS)

PEER := tests/benchmarks/boardgame
bench: .venv-bench/.ready $(PEER)/node_modules/.ready ## Speed beside the peers; ONLY=engine|audit|tally|service|scale|fairness|match|memory|postgres|solver runs one
	@.venv-bench/bin/python -m tests.benchmarks $(ONLY) $(ARGS)

# The peers are installed only for the benchmarks.
.venv-bench/.ready: pyproject.toml tests/benchmarks/requirements.txt
	@$(CHECK_PYTHON)
	$(PYTHON) -m venv --clear .venv-bench
	.venv-bench/bin/python -m pip install --quiet --editable '.[env,web,postgres,uvloop]' -r tests/benchmarks/requirements.txt
	touch $@

%/node_modules/.ready: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund --loglevel=error
	touch $@

$(FETCHED_PYTHON):
	micromamba create -y -q -p $(CURDIR)/.venv-python -c conda-forge python=3.15

IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
CHECK_PYTHON = $(PYTHON) $(IS_RECENT) 2>/dev/null || { \
	echo "The referee needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>/dev/null || echo 'older or missing')." \
		"Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.13" >&2; exit 1; }

# An environment that an older Python left behind is made again.
ifneq ($(shell $(BIN)/python $(IS_RECENT) 2>/dev/null && echo recent),recent)
.PHONY: $(BIN)/python $(RUNTIME) $(DEV)
endif

$(BIN)/python:
	@$(CHECK_PYTHON)
	$(PYTHON) -m venv --clear .venv

$(RUNTIME): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --prefer-binary --editable '.[web]'
	touch $@

$(DEV): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(RUNTIME)

# Stubs from a newer protoc refuse older runtimes, so the generator is pinned, in an environment of its own.
.venv-protoc/.ready:
	@$(CHECK_PYTHON)
	$(PYTHON) -m venv --clear .venv-protoc
	.venv-protoc/bin/python -m pip install --quiet grpcio-tools==1.66.2
	touch $@
