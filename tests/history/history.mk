# The benchmark of a long history. Included by the Makefile.

.PHONY: bench-history

$(BUILD)/history/fill: $(call objects,tests/history/fill.c) $(BUILD)/lib/controller.a $(BUILD)/lib/common.a
	@mkdir -p $(@D)
	$(LINK)

# JOBS=... shortens it.
bench-history: all $(BUILD)/history/fill
	$(RUN_PYTHON) tests/history/bench.py $(BUILD)/history/fill $(JOBS:%=--jobs=%)
