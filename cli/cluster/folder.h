// Getting hold of a cluster's folder, in order to start or stop what runs in it.
#pragma once

#include <stdbool.h>

#include "common/command/options.h"
#include "common/host/cluster_dir.h"

// The --dir row of a command whose options are a `type` with a member `dir`.
#define DIR_OPTION(type)                                                                               \
    {                                                                                                  \
        0, "dir", "DIR", "the cluster's folder, in place of $" CLUSTER_DIR_VARIABLE " or the default", \
            folder_set_option, .offset = offsetof(type, dir)                                           \
    }
option_handler_t folder_set_option;

// Makes `*dir` and its run and log folders, open to every user whatever the umask, and makes `*dir` absolute.
// Refuses folders of another user's, who could otherwise choose what this one runs.
bool folder_prepare(char **dir, char **error);

// The same checks on a folder that must exist, changing nothing in it.
bool folder_accept(char **dir, char **error);

// Whether a cluster was ever started in `dir`.
bool folder_was_used(const char *dir);

// The folder nearest the root, `dir` or above, that other users cannot enter. NULL if they can reach `dir`.
char *folder_find_barrier(const char *dir);

// Only the holder of the folder's lock starts or stops daemons. `AUTO(folder_unlock) int lock = NO_LOCK;`
enum { NO_LOCK = -1 };
bool folder_lock(const char *dir, int *lock, char **error);
// Does not wait.
bool folder_try_lock(const char *dir, int *lock);
void folder_unlock(int *lock);
