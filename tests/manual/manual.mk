# The tables in docs/compatibility.md, below its marker, are generated. Included by the Makefile.

.PHONY: docs docs-current

$(BUILD)/manual/compatibility: $(call objects,tests/manual/compatibility.c) $(BUILD)/lib/cli.a $(BUILD)/lib/common.a
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/manual/compatibility.md: docs/compatibility.md $(BUILD)/manual/compatibility
	sed '/^<!-- `make docs` writes the rest/q' $< >$@
	$(BUILD)/manual/compatibility >>$@

docs: $(BUILD)/manual/compatibility.md
	cp $< docs/compatibility.md

docs-current: $(BUILD)/manual/compatibility.md
	@diff -u docs/compatibility.md $< || { echo 'docs/compatibility.md is stale: run `make docs`'; exit 1; }
