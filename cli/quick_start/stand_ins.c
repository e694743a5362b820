// Stand-ins for the libraries of the transports and mechanisms that Jitney never chooses. See quick_start.mk.
#include <stdbool.h>
#include <stdlib.h>

void never_called(void);
bool pgm_init(void *error);
bool pgm_shutdown(void);

void never_called(void) {
    abort();
}

// Each ZeroMQ context calls these two.
bool pgm_init(void *error) {
    return true;
}

bool pgm_shutdown(void) {
    return true;
}
