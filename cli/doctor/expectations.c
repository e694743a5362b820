#include "cli/doctor/expectations.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "common/host/random.h"

enum { FIRST_PERSON_UID = 1000, LAST_PERSON_UID = 60000 }; // the defaults of login.defs

static void add_user(examination_t *examination, const struct passwd *user) {
    arrput(examination->users, ((expected_user_t){text_copy(user->pw_name), user->pw_uid}));
}

static void add_people(examination_t *examination) {
    for (const struct passwd *user; (user = getpwent());) {
        if (user->pw_uid >= FIRST_PERSON_UID && user->pw_uid <= LAST_PERSON_UID) {
            add_user(examination, user);
        }
    }
    endpwent();
}

bool expect_users(examination_t *examination, char *const *names, char **error) {
    EACH(name, names) {
        const struct passwd *user = getpwnam(*name);
        if (!user) {
            return fail(error, "this host has no user %s", *name);
        }
        add_user(examination, user);
    }
    const struct passwd *caller = names ? NULL : getpwuid(geteuid());
    if (caller && caller->pw_uid == 0) {
        add_people(examination);
    } else if (caller) {
        add_user(examination, caller);
    }
    return true;
}

bool expect_folder(examination_t *examination, const char *path, char **error) {
    AUTO_FREE char *inside = text_format("%s/.", path);
    char *absolute = *path ? realpath(inside, NULL) : NULL; // as a job's work folder is
    if (!absolute) {
        return fail(error, "%s: %s", path, strerror(*path ? errno : ENOENT));
    }
    AUTO_FREE char *random = random_name();
    AUTO_FREE char *witness = text_format("%s/.jitney-doctor-%s", absolute, random);
    int descriptor = open(witness, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0) {
        close(descriptor);
    }
    arrput(examination->folders,
           ((expected_folder_t){absolute, descriptor >= 0 ? text_copy(basename(witness)) : NULL}));
    return true;
}

void expectations_withdraw(examination_t *examination) {
    EACH(folder, examination->folders) {
        if (folder->witness) {
            AUTO_FREE char *path = text_format("%s/%s", folder->path, folder->witness);
            unlink(path);
        }
    }
    examination_clear(examination);
}
