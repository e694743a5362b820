# Tests on a cluster of hosts made of namespaces; included by the Makefile. ONLY=WORD narrows them.

.PHONY: test-hosts

$(BUILD)/skewed_clock.so: tests/hosts/skewed_clock.c | $(BUILD)/libraries-found
	$(CC) $(DIALECT) $(WARNINGS) -shared -fPIC -o $@ $<

test-hosts: all $(BUILD)/skewed_clock.so
	@[ "$$(id -u)" != 0 ] || deploy/install-packages test hosts
	$(RUN_PYTHON) -m unittest discover --verbose --start-directory tests/hosts $(addprefix -k ,$(ONLY))
