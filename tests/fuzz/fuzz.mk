# The fuzzers; included by the Makefile. They link the objects of `make sanitized`.

.PHONY: fuzz

$(BUILD)/fuzzer: $(call objects,$(call sources,tests/fuzz)) $(FOLDERS:%=$(BUILD)/lib/%.a)
	$(LINK) -fsanitize=fuzzer

# SECONDS=... for each target, and ONLY=... chooses among them. The quick run has a fixed seed.
fuzz:
	@$(MAKE) $(SANITIZED) $(BUILD)/sanitized/fuzzer
	$(if $(SECONDS),,SEED=1) tests/fuzz/run $(BUILD)/sanitized/fuzzer $(BUILD)/fuzz $(or $(SECONDS),2) $(ONLY)
