PROGRAM := target/release/phrasewise
CARGO := scripts/cargo
VENV := target/venv
PACKAGING := target/packaging
BROWSER := tests/browser
# The corpora, gold data and dictionaries of docs/quality.md.
DATA ?= data

.PHONY: build dist serve test lint openapi soak fuzz bench quality grammar ranker models test-tools

build:
	$(CARGO) build --release --locked

dist: build $(PACKAGING)/.installed
	rm -rf target/dist
	scripts/dist
	$(CARGO) --run $(PACKAGING)/bin/maturin build --release --locked --strip --manifest-path python/Cargo.toml --out target/dist

serve: build
	$(if $(CORPUS),$(PROGRAM) train $(CORPUS))
	$(PROGRAM) serve

test-tools: $(VENV)/.installed $(BROWSER)/node_modules/.installed
	@scripts/need link-grammar chromium firefox java curl freedict

test: dist test-tools
	$(CARGO) build --release --locked --no-default-features --features en --example highlight
	$(CARGO) test --release --locked
	cd $(BROWSER) && npm test
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" pytest -q -p no:cacheprovider tests/python

lint: $(VENV)/.installed $(BROWSER)/node_modules/.installed
	$(CARGO) fmt --all --check
	$(CARGO) clippy --release --locked --workspace --all-targets -- -D warnings
	for features in "" store train; do $(CARGO) clippy --release --locked --no-default-features --features "$$features" -- -D warnings || exit; done
	cd $(BROWSER) && npm run --silent lint
	$(VENV)/bin/ruff check --no-cache . && $(VENV)/bin/ruff format --no-cache --check .
	$(VENV)/bin/mypy --strict --cache-dir target/mypy src/learn/spark/job.py benches python/phrasewise
	$(VENV)/bin/shellcheck scripts/* .ci/run

$(VENV)/.installed: tests/python/requirements.txt
	@scripts/need python
	python3 -m venv $(VENV) && $(VENV)/bin/pip install --quiet -r $< && touch $@

$(PACKAGING)/.installed:
	@scripts/need python
	python3 -m venv $(PACKAGING) && $(PACKAGING)/bin/pip install --quiet 'maturin==1.*' && touch $@

$(BROWSER)/node_modules/.installed: $(BROWSER)/package-lock.json
	@scripts/need npm
	cd $(BROWSER) && npm ci --silent && touch node_modules/.installed

openapi:
	UPDATE_OPENAPI=1 $(CARGO) test --release --test suite the_description_is_current

soak:
	KILLS=200 SWAPS=100 REQUESTS=1000000 $(CARGO) test --release --test suite -- --nocapture --test-threads 1 a_killed_trainer retraining_under_load

# TARGET is text, phrases, markup, subtitles, documents, dictionaries or import.
fuzz:
	scripts/fuzz $(TARGET) $(or $(SECONDS),600)

bench: dist $(VENV)/.installed
	@scripts/need wrk zstd time
	$(CARGO) build --release --locked --example limit
	$(VENV)/bin/python benches/speed.py $(DATA)
	$(VENV)/bin/python benches/costs.py $(DATA)

quality: build $(VENV)/.installed
	@scripts/need wordnet zstd
	$(VENV)/bin/python benches/quality.py $(DATA)

# Each of these feeds the next; docs/methods.md gives the order.
grammar models: build
	@scripts/need wordnet zstd
	scripts/fit $@ $(PROGRAM) $(DATA)

ranker: build
	@scripts/need wordnet zstd
	scripts/fit ranker $(PROGRAM) $(DATA)
	scripts/fit judge $(PROGRAM) $(DATA)
