# Loading libraries is half the cost of an sbatch, and each one also makes a holder's forks dearer. So these two programs
# take archives where there are any. `make ARCHIVES=` links them like the others. Code that `jitney` links does without libm.
archive_of = $(wildcard $(shell $(CC) -print-file-name=lib$(1).a 2>/dev/null))
ARCHIVES ?= $(foreach library,zmq stdc++ msgpackc sodium unistring bsd md,$(call archive_of,$(library)))

$(BIN)/jitney-holder: private LINK_FIRST = -z now $(filter %/libmsgpackc.a %/libunistring.a,$(ARCHIVES))

# Debian's libzmq calls on a dozen more libraries, for GSSAPI, PGM and NORM, which get stand-ins. At a fixed address,
# the tables of options and columns need no relocating; `jitney` has no more rights than whoever runs it.
ZMQ_ARCHIVES := $(filter %/libzmq.a %/libstdc++.a,$(ARCHIVES))
ifeq ($(words $(ZMQ_ARCHIVES)),2)
NEVER_CALLED = $(sort $(filter gss_% GSS_% pgm_% Norm% NORM_%,$(shell nm --undefined-only $(ZMQ_ARCHIVES) 2>/dev/null)))
$(BIN)/jitney: private LINK_FIRST = -no-pie $(ARCHIVES) -static-libgcc -lbsd \
	$(patsubst %,-Xlinker --defsym=%=never_called,$(filter-out pgm_init pgm_shutdown,$(NEVER_CALLED)))
$(BIN)/jitney: $(BUILD)/obj/cli/quick_start/stand_ins.o
endif
