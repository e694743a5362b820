# Tests and checks; included by the Makefile.

.PHONY: sanitized-conformance soak state-sample
.PHONY: test unit sanitized conformance system crash test-containers bench lint format

# Debian's own, which is the one that sees python3-zmq.
PYTHON ?= /usr/bin/python3
RUN_PYTHON = JITNEY_BIN=$(abspath $(BIN)) $(PYTHON) -B

# Makes the targets one after another, and all of them even if one fails.
in_turn = failed=; for target in $(1); do $(MAKE) --silent --keep-going $$target || failed="$$failed $$target"; done; \
	[ -z "$$failed" ] || { echo "FAILED:$$failed"; exit 1; }

test:
	@deploy/install-packages build test
	@$(MAKE) --silent
	+@$(call in_turn,docs-current unit sanitized fuzz simulation conformance system crash)

# tests/unit/FOLDER/ tests FOLDER/, as one program.
define unit_program
$(BUILD)/unit/$(1): $(call objects,tests/unit/main.c $(call sources,tests/unit/$(1))) \
		$(BUILD)/lib/$(1).a $(BUILD)/lib/common.a
	@mkdir -p $$(@D)
	$$(LINK) $$(shell pkg-config --libs check)

.PHONY: unit-$(1)
unit: unit-$(1)
unit-$(1): $(BUILD)/unit/$(1)
	$$<
endef
$(foreach folder,$(notdir $(patsubst %/,%,$(wildcard tests/unit/*/))),$(eval $(call unit_program,$(folder))))

# By clang, so that the fuzzers can link the same objects. Warnings are left to the ordinary build.
SANITIZED := BUILD=$(BUILD)/sanitized CC=clang ALLOCATOR= \
	CFLAGS='-O1 -g1 -w -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
sanitized:
	@$(MAKE) $(SANITIZED) unit

sanitized-conformance:
	@$(MAKE) $(SANITIZED) all
	tests/conformance/run-sanitized $(abspath $(BUILD))/sanitized/bin $(ONLY)

# ONLY=... narrows the next two, and chooses the workloads of the last.
conformance: all
	$(RUN_PYTHON) tests/conformance/run $(ONLY)

$(BUILD)/shims/%.so: tests/system/shims/%.c
	@mkdir -p $(@D)
	$(CC) $(DIALECT) $(WARNINGS) -shared -fPIC -o $@ $<

system: all $(patsubst tests/system/%.c,$(BUILD)/%.so,$(call sources,tests/system/shims))
	$(RUN_PYTHON) tests/system/run $(ONLY)

crash: all
	$(RUN_PYTHON) tests/crash.py --kills $(or $(KILLS),12)

soak: all
	$(RUN_PYTHON) tests/soak.py --minutes $(or $(MINUTES),30)

# Run it once for each release that changes the database's format.
state-sample: all
	PATH="$(abspath $(BIN)):$$PATH" tests/system/state_samples/record

test-containers:
	@deploy/install-packages build test
	@$(MAKE) --silent deb dist
	JITNEY_BIN=$(abspath $(BIN)) tests/containers/run $(ONLY)

bench: all
	$(RUN_PYTHON) tests/bench.py $(ONLY)
	$(if $(ONLY),,$(RUN_PYTHON) tests/bench_events.py)
	$(if $(ONLY),,$(RUN_PYTHON) tests/bench_stream.py)
	$(if $(ONLY),,@$(MAKE) bench-history)

CHECKED_FOLDERS := $(FOLDERS) tests deploy .ci
C_FILES = $(shell find $(CHECKED_FOLDERS) -name '*.[ch]')
# $(call scripts,INTERPRETER): by their first line, which is a #! or a directive to shellcheck.
scripts = $(shell find $(CHECKED_FOLDERS) -type f ! -path '*/cases/*' ! -path '*/seeds/*' -exec \
	awk '/^#(!| shellcheck).*$(1)/ { print FILENAME } { nextfile }' {} +)
PYTHON_FILES = $(sort $(shell find $(CHECKED_FOLDERS) -name '*.py') $(call scripts,python))
TYPED_PYTHON_FILES = $(filter deploy/%,$(PYTHON_FILES)) tests/cluster.py tests/crash.py tests/soak.py tests/bench.py \
	tests/bench_events.py tests/bench_stream.py tests/bench/scale.py tests/bench/pretend_cluster.py

LINTERS := lint-format lint-python lint-shell lint-page lint-tidy
.PHONY: $(LINTERS)

lint:
	@deploy/install-packages build test lint
	@$(MAKE) --silent --keep-going --output-sync $(LINTERS)
	@echo "lint: clean"

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-python:
	$(PYTHON) -m flake8 --max-line-length=120 $(PYTHON_FILES)
	$(PYTHON) -m mypy --strict --no-error-summary --cache-dir=$(BUILD)/mypy $(TYPED_PYTHON_FILES)

lint-shell:
	shellcheck --external-sources $(call scripts,sh)

# Debian's eslint needs NODE_PATH under a Node.js that is not Debian's.
lint-page:
	NODE_PATH=/usr/share/nodejs eslint --format unix cli/web/page
	tsc --checkJs --project cli/web/page

# The analyzer follows this many steps from each function. Its own default, 225000, takes half an hour over the tree.
ANALYZER_STEPS ?= 4000
$(BUILD)/tidy/tests/hosts/all_reduce.ok: LIBRARY_HEADERS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags mpich))
lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
$(BUILD)/tidy/%.ok: %.c .clang-tidy
	clang-tidy --quiet $< -- $(DIALECT) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)
	@mkdir -p $(@D) && $(CC) $(DIALECT) -MM -MP -MT $@ -MF $(@:.ok=.d) $< && touch $@

format:
	clang-format -i $(C_FILES)
