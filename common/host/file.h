// Whole files. Errors read "PATH: cause".
#pragma once

#include <sys/types.h>

#include "common/base/bytes.h"

// Reads to the end, but fails with errno EFBIG once past `most_bytes`. `name` is for the error.
bool file_read_descriptor(int descriptor, const char *name, size_t most_bytes, bytes_t *content, char **error);
bool file_read(const char *path, size_t most_bytes, bytes_t *content, char **error);

// Writes all of it, or returns false with errno set.
bool file_write_descriptor(int descriptor, const void *data, size_t size);

// Readers see the old content or the new, never a part. `mode` holds whatever the umask.
bool file_replace(const char *path, const void *data, size_t size, mode_t mode, char **error);
// The same, and the new content outlives a power cut.
bool file_replace_durably(const char *path, const void *data, size_t size, mode_t mode, char **error);

// mkdir -p
bool file_make_folders(const char *path, mode_t mode, char **error);

// The names in a folder, less . and .., in no order: a list of texts. A folder that cannot be read counts as empty.
char **file_list_folder(const char *path);
