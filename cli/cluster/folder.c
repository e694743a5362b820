#include "cli/cluster/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/host/file.h"

#define LOCK_FILE RUN_FOLDER "/lock"

enum { OPEN_FOLDER_MODE = 0755 };

bool folder_set_option(void *target, const option_t *option, const char *value, char **error) {
    return text_is_empty(value) ? fail(error, "--%s is empty", option->name)
                                : option_set_text(target, option, value, error);
}

static bool check_owner(const char *path, char **error) {
    struct stat status;
    if (stat(path, &status) < 0) {
        return errno == ENOENT || fail(error, "%s: %s", path, strerror(errno));
    }
    if (!S_ISDIR(status.st_mode)) {
        return fail(error, "%s is not a folder", path);
    }
    return status.st_uid == geteuid() ||
           fail(error, "%s belongs to another user (uid %u), and only they can start or stop a cluster there", path,
                status.st_uid);
}

bool folder_accept(char **dir, char **error) {
    char *absolute = realpath(*dir, NULL);
    if (!absolute) {
        return fail(error, "%s: %s", *dir, strerror(errno));
    }
    free(*dir);
    *dir = absolute;
    static const char *const parts[] = {"", "/" RUN_FOLDER, "/" LOG_FOLDER, "/" STATE_FOLDER, "/" SPOOL_FOLDER};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        AUTO_FREE char *path = text_format("%s%s", *dir, parts[part]);
        if (!check_owner(path, error)) {
            return false;
        }
    }
    return true;
}

static bool is_empty(const char *dir) {
    AUTO_TEXTS char **entries = file_list_folder(dir);
    return !entries;
}

static bool make_open_folder(const char *path, char **error) {
    struct stat status;
    return file_make_folders(path, OPEN_FOLDER_MODE, error) &&
           ((stat(path, &status) == 0 && chmod(path, (status.st_mode & ALLPERMS) | OPEN_FOLDER_MODE) == 0) ||
            fail(error, "%s: %s", path, strerror(errno)));
}

bool folder_prepare(char **dir, char **error) {
    umask(S_IWGRP | S_IWOTH); // the daemons inherit it
    if (!file_make_folders(*dir, OPEN_FOLDER_MODE, error) || !folder_accept(dir, error)) {
        return false;
    }
    AUTO_FREE char *endpoint = cluster_dir_endpoint(*dir, REQUEST_SOCKET, error);
    AUTO_FREE char *run = text_format("%s/" RUN_FOLDER, *dir);
    AUTO_FREE char *log = text_format("%s/" LOG_FOLDER, *dir);
    // A folder that holds other things keeps its mode: it may be closed for their sake.
    return endpoint && (!is_empty(*dir) || make_open_folder(*dir, error)) && make_open_folder(run, error) &&
           file_make_folders(log, OPEN_FOLDER_MODE, error);
}

bool folder_was_used(const char *dir) {
    AUTO_FREE char *run = text_format("%s/" RUN_FOLDER, dir);
    return access(run, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

char *folder_find_barrier(const char *dir) {
    for (const char *end = dir; *end;) {
        end = strchrnul(end + 1, '/');
        AUTO_FREE char *folder = text_copy_part(dir, end - dir);
        struct stat status;
        if (stat(folder, &status) == 0 && !(status.st_mode & S_IXOTH)) {
            return TAKE(folder);
        }
    }
    return NULL;
}

static bool take_lock(const char *dir, int how, int *lock, char **error) {
    AUTO_FREE char *path = text_format("%s/" LOCK_FILE, dir);
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    if (*lock >= 0 && flock(*lock, how) == 0) {
        return true;
    }
    text_replace_formatted(error, "%s: %s", path, strerror(errno));
    folder_unlock(lock);
    return false;
}

bool folder_lock(const char *dir, int *lock, char **error) {
    return take_lock(dir, LOCK_EX, lock, error);
}

bool folder_try_lock(const char *dir, int *lock) {
    AUTO_FREE char *error = NULL;
    return take_lock(dir, LOCK_EX | LOCK_NB, lock, &error);
}

void folder_unlock(int *lock) {
    if (*lock != NO_LOCK) {
        close(*lock);
    }
    *lock = NO_LOCK;
}
