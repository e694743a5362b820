# Tests on a cluster of hosts made of namespaces; included by the Makefile. ONLY=WORD narrows them.

.PHONY: test-hosts

test-hosts: all
	@[ "$$(id -u)" != 0 ] || deploy/install-packages test hosts
	$(RUN_PYTHON) -m unittest discover --verbose --start-directory tests/hosts $(addprefix -k ,$(ONLY))
