#include "common/notation/signal_name.h"

#include <signal.h>
#include <string.h>

#include "common/base/text.h"

bool signal_parse(const char *text, int *signal) {
    int64_t number = 0;
    if (text_to_integer(text, 1, NSIG - 1, &number)) {
        *signal = (int)number;
        return true;
    }
    const char *name = text_or(text, "");
    name += strncasecmp(name, "SIG", strlen("SIG")) == 0 ? strlen("SIG") : 0;
    for (int candidate = 1; candidate < NSIG; candidate++) {
        if (sigabbrev_np(candidate) && strcasecmp(name, sigabbrev_np(candidate)) == 0) {
            *signal = candidate;
            return true;
        }
    }
    return false;
}
