#include "common/notation/signal_name.h"

#include <signal.h>

#include "tests/unit/test.h"

static const struct {
    const char *text;
    int signal;
} signals[] = {{"USR1", SIGUSR1}, {"sigterm", SIGTERM}, {"SIGXCPU", SIGXCPU}, {"9", SIGKILL}, {"34", 34}};

TEST_EACH(signal_is_parsed, COUNT_OF(signals)) {
    int signal = 0;
    ck_assert(signal_parse(signals[_i].text, &signal));
    ck_assert_int_eq(signal, signals[_i].signal);
}

static const char *const bad[] = {NULL, "", "SIG", "0", "-9", "65", "USR3", "9x"};

TEST_EACH(bad_signal_is_refused, COUNT_OF(bad)) {
    int signal = 0;
    ck_assert(!signal_parse(bad[_i], &signal));
}
