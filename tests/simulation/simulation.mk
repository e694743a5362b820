# The seeded simulation; included by the Makefile.

.PHONY: simulation simulate simulate-bugs

SIMULATION_PARTS = $(call objects,$(call sources,tests/simulation)) $(addprefix $(BUILD)/lib/,controller.a nodeagent.a common.a)

$(BUILD)/simulation: $(SIMULATION_PARTS)
	$(LINK)

simulation: $(BUILD)/simulation
	$< --count 100

# From SEED, or from a new place each time, until a seed fails or COUNT have passed.
simulate: $(BUILD)/simulation
	$< --seed $(or $(SEED),$$(shuf -n1 -i 1000-1000000000)) --count $(or $(COUNT),1000000000)

simulate-bugs: $(SIMULATION_PARTS)
	$(PYTHON) -B tests/simulation/bugs.py $(CC) $(DIALECT) $(CFLAGS) $^ $(LINKED_LIBRARIES)
