#include "common/host/pid_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/host/cluster_dir.h"

static char *pid_file_path(const char *dir, const char *name) {
    return text_format("%s/" RUN_FOLDER "/%s.pid", dir, name);
}

bool pid_file_claim(const char *dir, const char *name, char **error) {
    AUTO_FREE char *path = pid_file_path(dir, name);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0644); // stays open, to keep the lock
    if (descriptor < 0) {
        return fail(error, "%s: %s", path, strerror(errno));
    }
    struct flock lock = {.l_type = F_WRLCK};
    if (fcntl(descriptor, F_SETLK, &lock) < 0) {
        close(descriptor);
        return fail(error, "%s is already running in %s", name, dir);
    }
    if (ftruncate(descriptor, 0) < 0 || dprintf(descriptor, "%d\n", getpid()) < 0) {
        return fail(error, "%s: %s", path, strerror(errno));
    }
    return true;
}

bool pid_file_is_held(const char *dir, const char *name, pid_t *holder) {
    AUTO_FREE char *path = pid_file_path(dir, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    struct flock lock = {.l_type = F_RDLCK};
    bool held = fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    *holder = held ? lock.l_pid : 0;
    return held;
}
