#include "common/host/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/text.h"

static bool fail_with_errno(char **error, const char *path) {
    int cause = errno;
    text_replace_formatted(error, "%s: %s", path, strerror(cause));
    errno = cause;
    return false;
}

bool file_read_descriptor(int descriptor, const char *name, size_t most_bytes, bytes_t *content, char **error) {
    size_t capacity = BUFSIZ;
    size_t size = 0;
    AUTO_FREE char *data = memory_allocate(capacity + 1);
    for (ssize_t got = 1; got; size += got) {
        if (size > most_bytes) {
            errno = EFBIG;
            return fail(error, "%s: larger than the limit of %zu bytes", name, most_bytes);
        }
        if (size == capacity) {
            capacity *= 2;
            data = memory_resize(data, capacity + 1);
        }
        got = TEMP_FAILURE_RETRY(read(descriptor, data + size, capacity - size));
        if (got < 0) {
            return fail_with_errno(error, name);
        }
    }
    data[size] = '\0';
    *content = (bytes_t){.data = TAKE(data), .size = size};
    return true;
}

bool file_read(const char *path, size_t most_bytes, bytes_t *content, char **error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_with_errno(error, path);
    }
    bool done = file_read_descriptor(descriptor, path, most_bytes, content, error);
    close(descriptor);
    return done;
}

bool file_write_descriptor(int descriptor, const void *data, size_t size) {
    for (size_t written = 0; written < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, (const char *)data + written, size - written));
        if (count < 0) {
            return false;
        }
        written += count;
    }
    return true;
}

static bool replace(const char *path, const void *data, size_t size, mode_t mode, bool durably, char **error) {
    AUTO_FREE char *draft = text_format("%s.XXXXXX", path);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0) {
        return fail_with_errno(error, path);
    }
    bool written = fchmod(descriptor, mode) == 0 && file_write_descriptor(descriptor, data, size) &&
                   (!durably || fsync(descriptor) == 0);
    if (close(descriptor) < 0 || !written || rename(draft, path) < 0) {
        fail_with_errno(error, path);
        unlink(draft);
        return false;
    }
    return true;
}

bool file_replace(const char *path, const void *data, size_t size, mode_t mode, char **error) {
    return replace(path, data, size, mode, false, error);
}

bool file_replace_durably(const char *path, const void *data, size_t size, mode_t mode, char **error) {
    if (!replace(path, data, size, mode, true, error)) {
        return false;
    }
    AUTO_FREE char *copy = text_copy(path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return fail_with_errno(error, path);
    }
    bool synced = fsync(folder) == 0 || fail_with_errno(error, path);
    close(folder);
    return synced;
}

bool file_make_folders(const char *path, mode_t mode, char **error) {
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        AUTO_FREE char *folder = text_copy_part(path, end - path);
        if (mkdir(folder, mode) < 0 && errno != EEXIST) {
            return fail_with_errno(error, folder);
        }
    }
    return true;
}

char **file_list_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) {
        return NULL;
    }
    char **names = NULL;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, "..")) {
            arrput(names, text_copy(entry->d_name));
        }
    }
    closedir(folder);
    return names;
}
