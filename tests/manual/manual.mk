# The tables in these pages of docs/, below their marker, are generated. Included by the Makefile.
GENERATED_PAGES := compatibility limits protocol

.PHONY: docs docs-current

# $(call write_page,COMMAND THAT PRINTS THE TABLES)
write_page = mkdir -p $(@D) && sed '/^<!-- `make docs` writes the rest/q' $< >$@ && $(1) >>$@

$(BUILD)/manual/compatibility $(BUILD)/manual/protocol: $(BUILD)/manual/%: $(BUILD)/obj/tests/manual/%.o \
		$(call objects,tests/manual/markdown.c) $(addprefix $(BUILD)/lib/,cli.a controller.a common.a)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/manual/compatibility.md $(BUILD)/manual/protocol.md: $(BUILD)/manual/%.md: docs/%.md $(BUILD)/manual/%
	$(call write_page,$(BUILD)/manual/$*)

$(BUILD)/manual/limits.md: docs/limits.md tests/manual/limits.awk common/limits.h
	$(call write_page,awk -f tests/manual/limits.awk common/limits.h)

docs: $(GENERATED_PAGES:%=$(BUILD)/manual/%.md)
	cp $^ docs/

docs-current: $(GENERATED_PAGES:%=$(BUILD)/manual/%.md)
	@for page in $(^F); do \
		diff -u docs/$$page $(BUILD)/manual/$$page || { echo "docs/$$page is stale: run \`make docs\`"; exit 1; }; \
	done
