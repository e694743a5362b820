# Third-party tools, unmodified, on Jitney. Included by the Makefile.

.PHONY: test-clients

CLIENTS_ENV ?= $(abspath $(BUILD)/clients)

test-clients:
	@deploy/install-packages build test
	@CLIENTS_ENV=$(CLIENTS_ENV) tests/clients/install
	@$(MAKE) --silent
	CLIENTS_ENV=$(CLIENTS_ENV) $(RUN_PYTHON) tests/conformance/run --cases tests/clients/cases -j 3 $(ONLY)
