#include "common/host/cluster_dir.h"

#include <inttypes.h>
#include <pwd.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/host/file.h"
#include "common/limits.h"

// Where a user without a writable home, as in a container, keeps a cluster.
static char *homeless_dir(void) {
    return text_format("/tmp/jitney-%u", geteuid());
}

char *cluster_dir_own(void) {
    const char *named = getenv(CLUSTER_DIR_VARIABLE);
    if (!text_is_empty(named)) {
        return text_copy(named);
    }
    if (geteuid() == 0) {
        return text_copy(SYSTEM_CLUSTER_DIR);
    }
    const char *state = getenv("XDG_STATE_HOME");
    if (text_starts_with(state, "/")) {
        return text_format("%s/jitney", state);
    }
    const char *home = getenv("HOME");
    if (text_is_empty(home)) {
        const struct passwd *user = getpwuid(geteuid());
        home = user ? user->pw_dir : NULL;
    }
    return home && access(home, W_OK) == 0 ? text_format("%s/.local/state/jitney", home) : homeless_dir();
}

char *cluster_dir_find(void) {
    char *own = cluster_dir_own();
    int64_t timeout_s = 0;
    if (text_is_empty(getenv(CLUSTER_DIR_VARIABLE)) && !cluster_dir_is_up(own, &timeout_s) &&
        cluster_dir_is_up(SYSTEM_CLUSTER_DIR, &timeout_s)) {
        text_set(&own, SYSTEM_CLUSTER_DIR);
    }
    return own;
}

char *cluster_dir_endpoint(const char *dir, const char *socket, char **error) {
    size_t most = sizeof((struct sockaddr_un){0}).sun_path - 1 - strlen("/" EVENT_SOCKET);
    if (strlen(dir) > most) {
        text_replace_formatted(error, "the path %s is too long to hold a socket: use a folder of at most %zu bytes",
                               dir, most);
        return NULL;
    }
    return text_format("ipc://%s/%s", dir, socket);
}

bool cluster_dir_mark_up(const char *dir, int64_t message_timeout_s, char **error) {
    AUTO_FREE char *path = text_format("%s/" MARKER_FILE, dir);
    AUTO_FREE char *content = text_format("%" PRId64, message_timeout_s);
    if (!file_replace(path, content, strlen(content), 0644, error)) {
        return false;
    }
    cluster_dir_note_kept_jobs(dir, false);
    return true;
}

bool cluster_dir_is_up(const char *dir, int64_t *message_timeout_s) {
    AUTO_FREE char *path = text_format("%s/" MARKER_FILE, dir);
    AUTO_FREE char *error = NULL;
    AUTO(bytes_free) bytes_t content = {0};
    return file_read(path, KIB, &content, &error) && text_to_integer(content.data, 1, INT32_MAX, message_timeout_s);
}

void cluster_dir_mark_down(const char *dir) {
    AUTO_FREE char *path = text_format("%s/" MARKER_FILE, dir);
    unlink(path);
}

void cluster_dir_note_kept_jobs(const char *dir, bool kept) {
    AUTO_FREE char *path = text_format("%s/" KEPT_JOBS_FILE, dir);
    AUTO_FREE char *error = NULL;
    if (kept) {
        file_replace(path, "", 0, 0644, &error);
    } else {
        unlink(path);
    }
}

bool cluster_dir_has_kept_jobs(const char *dir) {
    AUTO_FREE char *path = text_format("%s/" KEPT_JOBS_FILE, dir);
    return access(path, F_OK) == 0;
}
