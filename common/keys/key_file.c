#include "common/keys/key_file.h"

#include <czmq.h>

#include "common/host/file.h"
#include "common/limits.h"

static const struct {
    const char *path;
    size_t offset;
    bool is_key;
} entries[] = {
    {"metadata/name", offsetof(credential_t, name), false},
    {"metadata/head-key", offsetof(credential_t, head_key), true},
    {"curve/public-key", offsetof(credential_t, public_key), true},
    {"curve/secret-key", offsetof(credential_t, secret_key), true},
};

static char **entry_in(const credential_t *credential, size_t row) {
    return (char **)((char *)credential + entries[row].offset);
}

bool key_file_read(const char *path, credential_t *credential, char **error) {
    AUTO(bytes_free) bytes_t content = {0};
    if (!file_read(path, 16 * KIB, &content, error)) {
        return false;
    }
    AUTO(zconfig_destroy) zconfig_t *root = zconfig_str_load(content.data);
    for (size_t row = 0; row < COUNT_OF(entries); row++) {
        const char *value = root ? zconfig_get(root, entries[row].path, NULL) : NULL;
        if (entries[row].is_key ? !key_text_is_valid(value) : text_is_empty(value)) {
            return fail(error, "%s is not a key that `jitney key add` made: it lacks a valid %s", path,
                        entries[row].path);
        }
        text_set(entry_in(credential, row), value);
    }
    return true;
}

char *key_file_format(const credential_t *credential) {
    AUTO(zconfig_destroy) zconfig_t *root = zconfig_new("root", NULL);
    zconfig_set_comment(root, " A secret key to a Jitney cluster. Let nobody else read it.");
    for (size_t row = 0; row < COUNT_OF(entries); row++) {
        zconfig_put(root, entries[row].path, *entry_in(credential, row));
    }
    return memory_check(zconfig_str_save(root));
}

bool key_file_write(const char *path, const credential_t *credential, char **error) {
    AUTO_FREE char *text = key_file_format(credential);
    return file_replace_durably(path, text, strlen(text), 0600, error);
}
