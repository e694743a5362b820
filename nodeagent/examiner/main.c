// jitney-examiner: looks for users and folders on this node, with the rights of whoever ran `jitney doctor`.
#include <errno.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/limits.h"
#include "common/protocol/examination.h"
#include "nodeagent/examinations.h"
#include "nodeagent/holder/owner.h"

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

static bool become_asker(const referral_t *referral, char **fault) {
    const struct passwd *user = getpwuid(referral->uid);
    AUTO_FREE char *name = user ? text_copy(user->pw_name) : NULL;
    return owner_become(&(launch_t){.uid = referral->uid, .gid = referral->gid, .user = name}, fault) ||
           fail(fault, "nothing was checked: %s", *fault);
}

static diagnosis_t examine(const referral_t *referral) {
    diagnosis_t diagnosis = {0};
    char *fault = NULL;
    if (!become_asker(referral, &fault)) {
        arrput(diagnosis.faults, fault);
        return diagnosis;
    }
    EACH(user, referral->examination.users) {
        if (!check_user(user, &fault)) {
            arrput(diagnosis.faults, TAKE(fault));
        }
    }
    EACH(folder, referral->examination.folders) {
        if (!check_folder(folder, &fault)) {
            arrput(diagnosis.faults, TAKE(fault));
        }
    }
    return diagnosis;
}

static bool serve(char **error) {
    AUTO(bytes_free) bytes_t asked = {0};
    AUTO_RECORD(referral) referral = {0};
    if (lseek(EXAMINER_FILE, 0, SEEK_SET) < 0) {
        return fail(error, "it serves `jitney doctor`, and only jitney-nodeagent starts it");
    }
    if (!file_read_descriptor(EXAMINER_FILE, "the referral", MAX_FRAME_BYTES, &asked, error) ||
        !record_unpack(referral_type(), asked, &referral, error)) {
        return false;
    }
    AUTO_RECORD(diagnosis) diagnosis = examine(&referral);
    AUTO(bytes_free) bytes_t packed = record_pack(diagnosis_type(), &diagnosis);
    return (ftruncate(EXAMINER_FILE, 0) == 0 && lseek(EXAMINER_FILE, 0, SEEK_SET) == 0 &&
            file_write_descriptor(EXAMINER_FILE, packed.data, packed.size)) ||
           fail(error, "cannot write the diagnosis: %s", strerror(errno));
}

int main(void) {
    AUTO_FREE char *error = NULL;
    if (!serve(&error)) {
        fprintf(stderr, EXAMINER_PROGRAM ": %s\n", error);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
