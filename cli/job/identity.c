#include "cli/job/identity.h"

#include <errno.h>
#include <grp.h>
#include <string.h>
#include <unistd.h>

const struct passwd *identity_find_user(const char *name) {
    int64_t id = 0;
    const struct passwd *user = getpwnam(name);
    return !user && text_to_integer(name, 0, UINT32_MAX - 1, &id) ? getpwuid((uid_t)id) : user;
}

static const struct group *find_group(const char *name) {
    int64_t id = 0;
    const struct group *group = getgrnam(name);
    return !group && text_to_integer(name, 0, UINT32_MAX - 1, &id) ? getgrgid((gid_t)id) : group;
}

bool identity_assume(const job_options_t *options, char **error) {
    if (!options->user && !options->group) {
        return true;
    }
    if (geteuid() != 0) {
        return fail(error, "--%s only permitted by root user", options->user ? "uid" : "gid");
    }
    const struct passwd *user = options->user ? identity_find_user(options->user) : NULL;
    if (options->user && !user) {
        return fail(error, "Invalid --uid specification");
    }
    const struct group *group = options->group ? find_group(options->group) : NULL;
    if (options->group && !group) {
        return fail(error, "Invalid --gid specification");
    }
    gid_t gid = group ? group->gr_gid : user->pw_gid;
    uid_t uid = user ? user->pw_uid : 0;
    if ((user && initgroups(user->pw_name, gid) != 0) || setgid(gid) != 0 || setuid(uid) != 0) {
        return fail(error, "cannot become user %u, group %u: %s", uid, gid, strerror(errno));
    }
    return true;
}
