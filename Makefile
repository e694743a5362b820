# `make` builds everything that runs into build/bin/. docs/development.md lists the other targets.

BUILD ?= build
BIN := $(BUILD)/bin
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),--jobs=$(shell nproc))

LIBRARIES := libzmq libczmq msgpack libuv libsodium sqlite3 hwloc jansson libmicrohttpd
CHART_JS_DIR ?= /usr/share/javascript/chart.js
LIBRARY_HEADERS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
DIALECT = -std=gnu17 -D_GNU_SOURCE -I. $(LIBRARY_HEADERS)
WARNINGS := -Wall -Wextra -Werror -Wno-unused-parameter -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes

# Records are large and often copied, and the C library does that twice as fast as the code that gcc makes for x86.
TUNING := $(shell $(CC) -mstringop-strategy=libcall -E -x c /dev/null >/dev/null 2>&1 && echo -mstringop-strategy=libcall)

# Every program is offered every library, and keeps those that it calls.
LINKED_LIBRARIES = -Wl,--gc-sections,--as-needed $(LINK_FIRST) $(shell pkg-config --libs $(LIBRARIES)) \
	-lunistring -lm -pthread
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINKED_LIBRARIES)

# libpmix is for one program alone, which is left out where it is absent.
PMIX_FOLDER := nodeagent/mpi/pmix
PMIX_LIBRARY := $(shell pkg-config --libs 'pmix >= 4.2' 2>/dev/null)
LEFT_OUT := $(if $(PMIX_LIBRARY),,$(PMIX_FOLDER)/%)

sources = $(filter-out $(LEFT_OUT),$(sort $(shell find $(1) -name '*.c' 2>/dev/null)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

.PHONY: all demo clean
.DELETE_ON_ERROR:
all:

$(BUILD)/libraries-found:
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' CHART_JS_DIR='$(CHART_JS_DIR)' deploy/check-libraries $(LIBRARIES) $(ALLOCATOR)
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.o: %.c | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(CC) $(DIALECT) $(WARNINGS) $(CPPFLAGS) $(TUNING) $(CFLAGS) -ffunction-sections -fdata-sections -MMD -MP -c -o $@ $<

# stb_ds hashes by shifting signed bytes, and its arenas run on past an array of 8.
$(BUILD)/obj/common/base/containers.o: override CFLAGS += -fno-sanitize=shift,bounds

# The assembler reads the dashboard's files, which the compiler's list of dependencies does not know of.
$(BUILD)/obj/cli/web/http/files.o: override CFLAGS += -Wa,-Icli/web/page,-I$(CHART_JS_DIR)
$(BUILD)/obj/cli/web/http/files.o: $(wildcard cli/web/page/* $(CHART_JS_DIR)/chart.min.js)

# Each folder is an archive, less its main.c files, so that programs and unit tests link the same objects.
# It depends on the folders too, as they change when a file is removed.
define archive
$(BUILD)/lib/$(1).a: $(call objects,$(filter-out %/main.c,$(call sources,$(1)))) $(shell find $(1) -type d)
	@mkdir -p $$(@D) && rm -f $$@
	$(AR) rcsP --thin $$@ $$(filter %.o,$$^)
endef
FOLDERS := broker cli controller nodeagent common
$(foreach folder,$(FOLDERS),$(eval $(call archive,$(folder))))

# $(call program,NAME,FOLDER WITH ITS main.c)
define program
PROGRAMS += $(1)
all: $(BIN)/$(1)
$(BIN)/$(1): $(BUILD)/obj/$(2)/main.o $(BUILD)/lib/$(firstword $(subst /, ,$(2))).a $(BUILD)/lib/common.a
	@mkdir -p $$(@D)
	$$(LINK)
endef
$(eval $(call program,jitney,cli))
$(eval $(call program,jitney-watch,cli/watch))
$(eval $(call program,jitney-mailer,cli/mailer))
$(eval $(call program,jitney-web,cli/web))
$(eval $(call program,jitney-hosts,cli/hosts))
$(eval $(call program,jitney-broker,broker))
$(eval $(call program,jitney-controller,controller))
$(eval $(call program,jitney-backup,controller/backup))
$(eval $(call program,jitney-simulate,controller/simulator))
$(eval $(call program,jitney-nodeagent,nodeagent))
$(eval $(call program,jitney-holder,nodeagent/holder))
$(eval $(call program,jitney-examiner,nodeagent/examiner))
$(eval $(call program,jitney-pmi,nodeagent/mpi/pmi))
ifneq ($(PMIX_LIBRARY),)
$(eval $(call program,jitney-pmix,$(PMIX_FOLDER)))
$(BIN)/jitney-pmix: LINKED_LIBRARIES += $(PMIX_LIBRARY)
$(BUILD)/obj/$(PMIX_FOLDER)/%.o $(BUILD)/tidy/$(PMIX_FOLDER)/%.ok: LIBRARY_HEADERS += \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags pmix))
endif

# Under load, glibc's allocator takes a third of these two daemons' time. `make ALLOCATOR=` leaves them with it.
ALLOCATOR ?= jemalloc
LINK_ALLOCATOR = $(if $(ALLOCATOR),$(shell pkg-config --libs $(ALLOCATOR)))
$(BIN)/jitney-controller $(BIN)/jitney-broker: private LINK_FIRST = $(LINK_ALLOCATOR)

SLURM_COMMANDS := sacct sacctmgr salloc sbatch scancel scontrol sdiag seff sinfo sprio squeue srun sshare sstat
all: $(addprefix $(BIN)/,$(SLURM_COMMANDS))
$(addprefix $(BIN)/,$(SLURM_COMMANDS)): | $(BIN)/jitney
	ln -sf jitney $@

demo:
	@deploy/install-packages build
	@echo "Building ..." && $(MAKE) --silent
	@PATH="$(abspath $(BIN)):$$PATH" deploy/examples/demo.sh

clean:
	rm -rf $(BUILD)

include cli/quick_start/quick_start.mk
include deploy/deploy.mk
include tests/tests.mk
include tests/hosts/hosts.mk
include tests/kernel/kernel.mk
include tests/history/history.mk
include tests/clients/clients.mk
include tests/bench/bench.mk
include tests/web/web.mk
include tests/manual/manual.mk
include tests/simulation/simulation.mk
include tests/fuzz/fuzz.mk
-include $(shell find $(BUILD)/obj $(BUILD)/tidy -name '*.d' 2>/dev/null)
