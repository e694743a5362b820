#include "nodeagent/holder/owner.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <inttypes.h>
#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/host/resource_limits.h"
#include "nodeagent/holder/remark.h"

enum { USUAL_GROUP_COUNT = 64 };

// A look-up would load them too, but could block, and leave a connection for every task to inherit.
void owner_preload_name_services(void) {
    dlopen("libnss_systemd.so.2", RTLD_NOW);
    dlopen("libnss_sss.so.2", RTLD_NOW);
}

static bool check_same_user(const launch_t *launch, char **error) {
    if (text_is_empty(launch->user)) {
        const struct passwd *other = getpwuid(launch->uid);
        return !other ||
               fail(error, "uid %" PRId64 " is user %s here, but has no name on the head", launch->uid, other->pw_name);
    }
    const struct passwd *user = getpwnam(launch->user);
    if (!user) {
        return fail(error, "there is no user %s here; every host needs the same users", launch->user);
    }
    return user->pw_uid == launch->uid ||
           fail(error, "user %s has uid %u here, but %" PRId64 " on the head", launch->user, user->pw_uid, launch->uid);
}

int64_t *owner_look_up(const launch_t *launch, char **error) {
    if (!check_same_user(launch, error)) {
        return NULL;
    }
    int count = text_is_empty(launch->user) ? 1 : USUAL_GROUP_COUNT;
    AUTO_FREE gid_t *found = memory_allocate(count * sizeof *found);
    found[0] = launch->gid;
    while (!text_is_empty(launch->user) && getgrouplist(launch->user, launch->gid, found, &count) < 0) {
        found = memory_resize(found, count * sizeof *found);
    }
    int64_t *groups = NULL;
    for (int index = 0; index < MIN(count, NGROUPS_MAX); index++) {
        arrput(groups, found[index]);
    }
    return groups;
}

static bool switch_from_root(const launch_t *launch, const int64_t *groups, char **error) {
    uid_t uid = launch->uid;
    gid_t gid = launch->gid;
    AUTO_ARRAY gid_t *list = NULL;
    EACH(group, groups) {
        arrput(list, *group);
    }
    bool has_groups = setgroups(arrlenu(list), list) == 0;
    bool needs_groups = uid != 0; // a container's root may lack the right to set them, and loses nothing by that
    if ((needs_groups && !has_groups) || setresgid(gid, gid, gid) < 0 || setresuid(uid, uid, uid) < 0) {
        return fail(error, "cannot become uid %u and gid %u: %s", uid, gid, strerror(errno));
    }
    return true;
}

// To the kernel, the largest id means "no change".
static bool is_valid_id(int64_t id) {
    return id >= 0 && id < UINT32_MAX;
}

bool owner_become(const launch_t *launch, const int64_t *groups, char **error) {
    if (!is_valid_id(launch->uid) || !is_valid_id(launch->gid)) {
        return fail(error, "uid %" PRId64 " with gid %" PRId64 " is nobody's", launch->uid, launch->gid);
    }
    umask(launch->context.umask);
    if (geteuid() == 0) {
        AUTO_ARRAY int64_t *found = groups ? NULL : owner_look_up(launch, error);
        return (groups || found) && switch_from_root(launch, groups ? groups : found, error);
    }
    return launch->uid == geteuid() ||
           fail(error, "the agent runs as uid %u, and so cannot run a job of uid %" PRId64, geteuid(), launch->uid);
}

// False if the hard limit is lower, and has been taken instead.
static bool set_soft_limit(int resource, rlim_t wanted) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    if (limit.rlim_cur == wanted) {
        return true;
    }
    limit.rlim_cur = MIN(wanted, limit.rlim_max);
    return setrlimit(resource, &limit) == 0 && limit.rlim_cur == wanted;
}

void owner_set_limits(const assignment_t *assignment) {
    const job_context_t *context = &assignment->launch.context;
    EACH(limit, context->limits) {
        int resource = resource_limit_find(limit->name);
        if (resource < 0 ||
            (!context->limits_named && texts_contain(assignment->settings.withheld_limits, limit->name))) {
            continue;
        }
        if (!set_soft_limit(resource, limit->soft < 0 ? RLIM_INFINITY : (rlim_t)limit->soft) && context->limits_named) {
            remark(STDERR_FILENO, "cannot propagate RLIMIT_%s in full: the hard limit on %s is lower", limit->name,
                   assignment->node);
        }
    }
}

void owner_drop_daemon_allowances(const assignment_t *assignment) {
    set_soft_limit(RLIMIT_NOFILE, assignment->descriptor_limit);
    int adjustment = open("/proc/self/oom_score_adj", O_RDWR | O_CLOEXEC);
    if (adjustment < 0) {
        return;
    }
    char sign = 0;
    if (read(adjustment, &sign, 1) == 1 && sign == '-') {
        file_write_descriptor(adjustment, "0", 1);
    }
    close(adjustment);
}
