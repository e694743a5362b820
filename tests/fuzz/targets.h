// What the fuzzers feed. A target takes any bytes, which a zero byte follows, and keeps nothing for the next call.
#pragma once

#include <assert.h>
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>

#include "common/base/bytes.h"

// Its name, and whether its input is a script (see script.h).
#define FUZZ_TARGETS(T) \
    T(record, false)    \
    T(broker, true)     \
    T(controller, true) \
    T(agent, true)      \
    T(conf, false)      \
    T(sbatch, false)    \
    T(hostlist, false)  \
    T(notation, false)  \
    T(format, false)    \
    T(pmi, false)       \
    T(swf, false)

#define DECLARE_TARGET(name, ...) void fuzz_##name(bytes_t input);
FUZZ_TARGETS(DECLARE_TARGET)

// An assertion with a cause. The summary is heard though the fuzzer has closed standard error.
#define REQUIRE(condition, cause) \
    ((condition) ? (void)0 : (__sanitizer_report_error_summary((cause) ? (cause) : #condition), abort()))
