PROGRAM := target/release/phrasewise
CARGO := scripts/cargo
VENV := target/venv
BROWSER := tests/browser
# The corpora, gold data and dictionaries of docs/quality.md.
DATA ?= data

.PHONY: build serve test lint openapi soak fuzz bench quality starter ranker test-tools

build:
	$(CARGO) build --release --locked

# A store that is still empty gets the starter model with WordNet's glosses, if they can be had.
serve: build
	$(if $(CORPUS),$(PROGRAM) train $(CORPUS))
	-@scripts/need wordnet && scripts/add-wordnet $(PROGRAM)
	$(PROGRAM) serve

test-tools: $(VENV)/.installed $(BROWSER)/node_modules/.installed
	@scripts/need link-grammar chromium java curl

test: build test-tools
	$(CARGO) test --release --locked
	cd $(BROWSER) && npm test
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" pytest -q -p no:cacheprovider tests/python

lint: $(VENV)/.installed $(BROWSER)/node_modules/.installed
	$(CARGO) fmt --check
	$(CARGO) clippy --release --locked --all-targets -- -D warnings
	cd $(BROWSER) && npm run --silent lint
	$(VENV)/bin/ruff check --no-cache . && $(VENV)/bin/ruff format --no-cache --check .
	$(VENV)/bin/mypy --strict --cache-dir target/mypy src/train/spark/job.py benches
	$(VENV)/bin/shellcheck scripts/* .ci/run

$(VENV)/.installed: tests/python/requirements.txt
	@scripts/need python
	python3 -m venv $(VENV) && $(VENV)/bin/pip install --quiet -r $< && touch $@

$(BROWSER)/node_modules/.installed: $(BROWSER)/package-lock.json
	@scripts/need npm
	cd $(BROWSER) && npm ci --silent && touch node_modules/.installed

openapi:
	UPDATE_OPENAPI=1 $(CARGO) test --release --test suite the_description_is_current

soak:
	KILLS=200 SWAPS=100 REQUESTS=1000000 $(CARGO) test --release --test suite -- --nocapture --test-threads 1 a_killed_trainer retraining_under_load

# TARGET is text, markup, subtitles or import.
fuzz:
	scripts/fuzz $(TARGET) $(or $(SECONDS),600)

bench: build $(VENV)/.installed
	@scripts/need wrk zstd time
	$(VENV)/bin/python benches/speed.py $(DATA)

quality: build $(VENV)/.installed
	@scripts/need wordnet zstd
	$(VENV)/bin/python benches/quality.py $(DATA)

starter: build
	$(PROGRAM) train $(DATA)/corpora/en --store target/starter --keep 1
	$(PROGRAM) models export en src/store/starter.model --store target/starter --max-ngrams 400000

ranker: build
	@scripts/need wordnet zstd
	scripts/fit-ranker $(PROGRAM) $(DATA) > target/ranker.json
	mv target/ranker.json src/lexicon/phrases/ranker.json
