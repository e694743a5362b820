#include "cli/hosts/setup.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/host/pid_file.h"
#include "common/host/program.h"
#include "common/keys/key_file.h"
#include "common/keys/keyring.h"

bool setup_begin(char **dir, host_conf_t *host, char **error) {
    AUTO_RECORD(host_conf) earlier = {0};
    if (!folder_prepare(dir, error) || !host_conf_read(*dir, &earlier, error)) {
        return false;
    }
    if (earlier.part != HOST_ALONE && earlier.part != host->part) {
        return fail(error, "this host is already a cluster's %s; to leave that, run `jitney down` and remove %s",
                    host_part_name(earlier.part), *dir);
    }
    EACH_FIELD(field, host_conf_type()) {
        if (field_is_empty(field, host)) {
            field_assign(field, host, &earlier);
        }
    }
    AUTO_FREE char *keys = text_format("%s/" KEY_FOLDER, *dir);
    return file_make_folders(keys, 0700, error);
}

static bool check_feature(const char *feature, char **error) {
    for (const char *letter = feature; *letter; letter++) {
        if (!isalnum((unsigned char)*letter) && !strchr("-_.=:", *letter)) {
            return fail(error, "\"%s\" cannot be a feature: use letters, digits and - _ . = :", feature);
        }
    }
    return true;
}

bool setup_check(const char *dir, host_conf_t *host, char **error) {
    host->name = host->name ?: program_host_name();
    if (!key_name_check(host->name, error)) {
        return fail(error, "%s; --name gives another", *error);
    }
    EACH(feature, host->features) {
        if (!check_feature(*feature, error)) {
            return false;
        }
    }
    AUTO_RECORD(host_conf) running = {0};
    pid_t broker = 0;
    return !pid_file_is_held(dir, "broker", &broker) ||
           (host_conf_read(dir, &running, error) && record_equal(host_conf_type(), host, &running)) ||
           fail(error, "a cluster with other settings is running in %s; stop it first with `jitney down`", dir);
}

static char *own_key_path(const char *dir) {
    return text_format("%s/" OWN_KEY_FILE, dir);
}

bool setup_has_own_key(const char *dir) {
    AUTO_FREE char *path = own_key_path(dir);
    return access(path, F_OK) == 0;
}

bool setup_read_own_key(const char *dir, credential_t *credential, char **error) {
    AUTO_FREE char *path = own_key_path(dir);
    return key_file_read(path, credential, error);
}

bool setup_write_own_key(const char *dir, const credential_t *credential, char **error) {
    AUTO_FREE char *path = own_key_path(dir);
    return key_file_write(path, credential, error);
}
