# Tests and checks; included by the Makefile.

.PHONY: unit format

# tests/unit/FOLDER/ tests FOLDER/, as one program.
define unit_program
$(BUILD)/unit/$(1): $(call objects,tests/unit/main.c $(call sources,tests/unit/$(1))) \
		$(BUILD)/lib/$(1).a $(BUILD)/lib/common.a
	@mkdir -p $$(@D)
	$$(LINK) $(shell pkg-config --silence-errors --libs check)

.PHONY: unit-$(1)
unit: unit-$(1)
unit-$(1): $(BUILD)/unit/$(1)
	$$<
endef
$(foreach folder,$(notdir $(patsubst %/,%,$(wildcard tests/unit/*/))),$(eval $(call unit_program,$(folder))))

format:
	clang-format -i $(shell find $(FOLDERS) tests -name '*.[ch]')
