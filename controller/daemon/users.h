// Users' and groups' names, remembered briefly because a directory service can be slow.
#pragma once

#include "controller/state/world.h"

// Zeroed, it is empty.
typedef struct {
    struct known_user *known;
    int64_t forget_at_ms;
} users_t;

// Valid until the next call.
const identity_t *users_identify(users_t *users, int64_t uid, int64_t gid);
void users_clear(users_t *users);
