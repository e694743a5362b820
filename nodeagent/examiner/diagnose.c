// Looks for users and folders on this node, with the rights of whoever ran `jitney doctor`.
#include <errno.h>
#include <inttypes.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "common/protocol/examination.h"
#include "nodeagent/examiner/errands.h"

static bool check_user(const expected_user_t *expected, char **fault) {
    const char *name = text_or(expected->name, "");
    const struct passwd *user = getpwnam(name);
    if (!user) {
        return fail(fault, "there is no user %s; add one with uid %" PRId64, name, expected->uid);
    }
    return user->pw_uid == expected->uid ||
           fail(fault, "user %s has uid %u, and not %" PRId64, name, user->pw_uid, expected->uid);
}

static bool check_folder(const expected_folder_t *folder, char **fault) {
    const char *path = text_or(folder->path, "");
    if (!text_starts_with(path, "/") || chdir(path) < 0) {
        return fail(fault, "uid %u cannot enter %s: %s", geteuid(), path, strerror(*path == '/' ? errno : EINVAL));
    }
    if (text_is_empty(folder->witness)) {
        return true;
    }
    if (access(folder->witness, F_OK) < 0) {
        return fail(fault, "%s is not shared: a file just made there is missing", path);
    }
    return access(".", W_OK) == 0 || fail(fault, "uid %u cannot write in %s: %s", geteuid(), path, strerror(errno));
}

bool errand_diagnose(bytes_t question, bytes_t *answer, problem_t *problem) {
    AUTO_RECORD(examination) examination = {0};
    AUTO_RECORD(diagnosis) diagnosis = {0};
    AUTO_FREE char *fault = NULL;
    if (!record_unpack(examination_type(), question, &examination, &fault)) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", fault);
    }
    EACH(user, examination.users) {
        if (!check_user(user, &fault)) {
            arrput(diagnosis.faults, TAKE(fault));
        }
    }
    EACH(folder, examination.folders) {
        if (!check_folder(folder, &fault)) {
            arrput(diagnosis.faults, TAKE(fault));
        }
    }
    *answer = record_pack(diagnosis_type(), &diagnosis);
    return true;
}
