# The load generator and the benchmark of scale. Included by the Makefile.

.PHONY: bench-scale

LOAD_PROGRAMS := $(BUILD)/load/fleet $(BUILD)/load/crowd
$(LOAD_PROGRAMS): private LINK_FIRST = $(LINK_ALLOCATOR)
$(LOAD_PROGRAMS): $(BUILD)/load/%: $(BUILD)/obj/tests/bench/%.o \
		$(call objects,tests/bench/host_keys.c tests/bench/pretender.c) $(BUILD)/lib/common.a
	@mkdir -p $(@D)
	$(LINK)

# SIZES='NODESxJOBS ...' chooses other sizes.
bench-scale: all $(LOAD_PROGRAMS)
	$(RUN_PYTHON) tests/bench/scale.py $(BUILD)/load $(SIZES)
