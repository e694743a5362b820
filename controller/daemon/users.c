#include "controller/daemon/users.h"

#include <grp.h>
#include <pwd.h>

#include "common/host/clock.h"

enum { REMEMBERED_FOR_MS = 10000 };

struct known_user {
    uint64_t key;
    identity_t value;
};

static char *group_name(gid_t gid) {
    const struct group *group = getgrgid(gid);
    return group ? text_copy(group->gr_name) : NULL;
}

static identity_t look_up(uid_t uid, gid_t gid) {
    const struct passwd *user = getpwuid(uid);
    identity_t identity = {.user = user ? text_copy(user->pw_name) : NULL};
    gid_t own_gid = user ? user->pw_gid : gid;
    AUTO_ARRAY gid_t *gids = NULL;
    for (int count = 1; identity.user;) {
        arrsetlen(gids, count);
        if (getgrouplist(identity.user, own_gid, gids, &count) >= 0) {
            arrsetlen(gids, count);
            break;
        }
    }
    arrput(gids, gid);
    EACH(member_of, gids) {
        char *name = group_name(*member_of);
        if (name) {
            arrput(identity.groups, name);
        }
    }
    identity.group = group_name(gid);
    return identity;
}

const identity_t *users_identify(users_t *users, int64_t uid, int64_t gid) {
    int64_t now_ms = clock_steady_ms();
    if (now_ms >= users->forget_at_ms) {
        users_clear(users);
        users->forget_at_ms = now_ms + REMEMBERED_FOR_MS;
    }
    uint64_t key = (uint64_t)(uid_t)uid << 32 | (gid_t)gid;
    if (hmgeti(users->known, key) < 0) {
        identity_t identity = look_up(uid, gid);
        hmput(users->known, key, identity);
    }
    return &hmgetp(users->known, key)->value;
}

void users_clear(users_t *users) {
    for (ptrdiff_t index = 0; index < hmlen(users->known); index++) {
        identity_clear(&users->known[index].value);
    }
    hmfree(users->known);
}
