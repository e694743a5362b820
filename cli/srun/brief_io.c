#include "cli/srun/brief_io.h"

#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOMENT_US = 20 * 1000 };

static void on_alarm(int signal) {
}

// It rings again and again, since the first ring may come before the call.
static void start_timer(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_interval.tv_usec = MOMENT_US, .it_value.tv_usec = MOMENT_US}, NULL);
}

static ssize_t stop_timer(ssize_t result) {
    int cause = errno;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    errno = cause;
    return result;
}

ssize_t brief_read(int descriptor, void *data, size_t size) {
    start_timer();
    return stop_timer(read(descriptor, data, size));
}

ssize_t brief_write(int descriptor, const void *data, size_t size) {
    start_timer();
    return stop_timer(write(descriptor, data, size));
}
