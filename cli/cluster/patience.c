#include "cli/cluster/patience.h"

#include <poll.h>
#include <stddef.h>
#include <sys/param.h>

#include "common/host/clock.h"

enum { PAUSES_IN_A_WAIT = 10, LONGEST_PAUSE_MS = 100 };

patience_t patience_new(int64_t limit_ms) {
    return (patience_t){.start_ms = clock_steady_ms(), .limit_ms = limit_ms};
}

int64_t patience_waited_ms(const patience_t *patience) {
    return clock_steady_ms() - patience->start_ms;
}

bool patience_pause(const patience_t *patience) {
    int64_t waited_ms = patience_waited_ms(patience);
    if (waited_ms >= patience->limit_ms) {
        return false;
    }
    poll(NULL, 0, MIN(1 + waited_ms / PAUSES_IN_A_WAIT, LONGEST_PAUSE_MS));
    return true;
}
