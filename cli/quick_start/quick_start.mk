# Debian's libzmq.so brings a dozen more libraries, for GSSAPI, PGM and NORM, and loading them is a third of the cost of
# an sbatch. So where there are archives of libzmq and libstdc++, `jitney` takes those, with stand-ins for the rest.
# `make ZMQ_ARCHIVES=` links it like the other programs.
ZMQ_ARCHIVES ?= $(wildcard $(shell pkg-config --variable=libdir libzmq 2>/dev/null)/libzmq.a \
	$(shell $(CC) -print-file-name=libstdc++.a 2>/dev/null))

ifeq ($(words $(ZMQ_ARCHIVES)),2)
NEVER_CALLED = $(sort $(filter gss_% GSS_% pgm_% Norm% NORM_%,$(shell nm --undefined-only $(ZMQ_ARCHIVES) 2>/dev/null)))
$(BIN)/jitney: private LINK_FIRST = $(ZMQ_ARCHIVES) -static-libgcc -lbsd \
	$(patsubst %,-Xlinker --defsym=%=never_called,$(filter-out pgm_init pgm_shutdown,$(NEVER_CALLED)))
$(BIN)/jitney: $(BUILD)/obj/cli/quick_start/stand_ins.o
endif
