#include "common/host/host_conf.h"

#include <errno.h>
#include <string.h>

#include "common/host/file.h"
#include "common/limits.h"

static bool read_value(const field_t *field, const char *text, void *value, char **error) {
    switch (field->kind) {
    case FIELD_BOOL:
        *(bool *)value = text_equal(text, "yes");
        return *(bool *)value || text_equal(text, "no") || fail(error, "%s must be yes or no", field->name);
    case FIELD_ENUM:
        return host_part_parse(text, value) || fail(error, "%s must be head or member", field->name);
    default:
        text_set(value, text);
        return true;
    }
}

static bool read_line(const char *line, host_conf_t *conf, char **error) {
    size_t name_length = strcspn(line, "=");
    const field_t *field = record_find_field(host_conf_type(), line, name_length);
    if (!field || !line[name_length]) {
        return fail(error, "\"%s\" is not a setting", line);
    }
    return read_value(field, line + name_length + 1, field_add_value(field, conf), error);
}

bool host_conf_read(const char *dir, host_conf_t *conf, char **error) {
    AUTO_FREE char *path = text_format("%s/" HOST_CONF_FILE, dir);
    AUTO(bytes_free) bytes_t content = {0};
    AUTO_FREE char *cause = NULL;
    if (!file_read(path, MIB, &content, &cause)) {
        return errno == ENOENT || fail(error, "%s", cause);
    }
    char *rest = content.data;
    for (int number = 1; rest; number++) {
        const char *line = strsep(&rest, "\n");
        if (*line && *line != '#' && !read_line(line, conf, error)) {
            return fail(error, "%s:%d: %s", path, number, *error);
        }
    }
    return (conf->part != HOST_ALONE && !text_is_empty(conf->name)) || fail(error, "%s: part or name is missing", path);
}

static char *spell_value(const field_t *field, const void *value) {
    switch (field->kind) {
    case FIELD_BOOL:
        return text_copy(*(const bool *)value ? "yes" : "no");
    case FIELD_ENUM:
        return text_copy(host_part_name(*(const host_part_t *)value));
    default:
        return text_copy(*(char *const *)value);
    }
}

bool host_conf_write(const char *dir, const host_conf_t *conf, char **error) {
    AUTO_FREE char *content = text_copy("# This host's part in the cluster. The daemons read it when they start.\n");
    EACH_FIELD(field, host_conf_type()) {
        if (field_is_empty(field, conf)) {
            continue;
        }
        text_append(&content, "\n# %s\n", field->meaning);
        for (size_t index = 0; index < field_count(field, conf); index++) {
            AUTO_FREE char *value = spell_value(field, field_value(field, conf, index));
            if (strchr(value, '\n')) {
                return fail(error, "%s cannot hold a line break", field->name);
            }
            text_append(&content, "%s=%s\n", field->name, value);
        }
    }
    AUTO_FREE char *path = text_format("%s/" HOST_CONF_FILE, dir);
    return file_replace_durably(path, content, strlen(content), 0644, error);
}
