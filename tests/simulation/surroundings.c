#include "tests/simulation/surroundings.h"

#include <inttypes.h>

#include "common/host/clock.h"
#include "common/host/log.h"
#include "controller/daemon/users.h"

enum { US_PER_MS = 1000 };

static const simulation_t *current; // NOLINT: the functions that it stands in for take no context

void surroundings_enter(const simulation_t *simulation) {
    current = simulation;
}

int64_t clock_wall_ms(void) {
    return head_wall_ms(current);
}

int64_t clock_steady_ms(void) {
    return current->steady_ms;
}

int64_t clock_steady_us(void) {
    return current->steady_ms * US_PER_MS;
}

void log_line(const char *level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *line = text_format_list(format, arguments);
    va_end(arguments);
    trace(current, "controller %s: %s", level, line);
}

struct known_user {
    identity_t identity;
};

const identity_t *users_identify(users_t *users, int64_t uid, int64_t gid) {
    users_clear(users);
    users->known = NEW(struct known_user);
    identity_t *identity = &users->known->identity;
    identity->user = uid ? text_format("u%" PRId64, uid) : text_copy("root");
    identity->group = text_copy(identity->user);
    arrput(identity->groups, text_copy(identity->user));
    return identity;
}

void users_clear(users_t *users) {
    if (users->known) {
        identity_clear(&users->known->identity);
        free(TAKE(users->known));
    }
}
