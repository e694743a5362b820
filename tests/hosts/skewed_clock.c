// Preloaded, it moves a process's wall clock by $CLOCK_SKEW_S seconds. Time namespaces move only the steady clocks.
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *now) { // NOLINT: glibc's names for the parameters are reserved
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    const char *skew_s = getenv("CLOCK_SKEW_S");
    if (result == 0 && clock == CLOCK_REALTIME && skew_s) {
        now->tv_sec += strtol(skew_s, NULL, 10);
    }
    return result;
}
