# The containment tests under Debian's own kernel, with cgroup v2 alone; included by the Makefile. ONLY=WORD narrows them.

.PHONY: test-kernel

test-kernel: all
	@deploy/install-packages test kernel
	tests/kernel/boot $(BUILD)/kernel env JITNEY_BIN=$(abspath $(BIN)) \
		$(PYTHON) -B tests/system/run -j 1 --no-skipping $(or $(ONLY),test_containment)
