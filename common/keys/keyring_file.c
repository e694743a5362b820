#include "common/keys/keyring_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/limits.h"

keyring_view_t keyring_view_new(const char *dir) {
    return (keyring_view_t){.path = text_format("%s/" KEYRING_FILE, dir), .descriptor = -1};
}

static void forget(keyring_view_t *view) {
    keyring_clear(&view->keyring);
    if (view->descriptor >= 0) {
        close(view->descriptor);
    }
    view->descriptor = -1;
}

void keyring_view_clear(keyring_view_t *view) {
    forget(view);
    free(TAKE(view->path));
}

static ino_t inode_at(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

bool keyring_view_is_stale(const keyring_view_t *view) {
    return inode_at(view->path) != view->inode;
}

bool keyring_view_refresh(keyring_view_t *view, char **error) {
    forget(view);
    view->descriptor = open(view->path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (view->descriptor < 0 || fstat(view->descriptor, &status) < 0) {
        int cause = errno;
        view->inode = inode_at(view->path);
        return cause == ENOENT || fail(error, "%s: %s", view->path, strerror(cause));
    }
    view->inode = status.st_ino;
    AUTO(bytes_free) bytes_t content = {0};
    if (!file_read_descriptor(view->descriptor, view->path, MAX_FRAME_BYTES, &content, error)) {
        return false;
    }
    if (!record_unpack(keyring_type(), content, &view->keyring, error)) {
        keyring_clear(&view->keyring);
        return fail(error, "%s is damaged: %s", view->path, *error);
    }
    return true;
}

static bool edit_locked(const char *dir, keyring_edit_t *edit, void *context, char **error) {
    AUTO(keyring_view_clear) keyring_view_t view = keyring_view_new(dir);
    if (!keyring_view_refresh(&view, error) || !edit(&view.keyring, context, error)) {
        return false;
    }
    AUTO(bytes_free) bytes_t packed = record_pack(keyring_type(), &view.keyring);
    return file_replace_durably(view.path, packed.data, packed.size, 0600, error);
}

bool keyring_file_edit(const char *dir, keyring_edit_t *edit, void *context, char **error) {
    AUTO_FREE char *path = text_format("%s/" KEY_FOLDER, dir);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return fail(error, "%s: %s", path, strerror(errno));
    }
    bool done = TEMP_FAILURE_RETRY(flock(folder, LOCK_EX)) == 0 ? edit_locked(dir, edit, context, error)
                                                                : fail(error, "%s: %s", path, strerror(errno));
    close(folder);
    return done;
}
