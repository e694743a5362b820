#include "nodeagent/site.h"

#include <libgen.h>

#include "common/base/text.h"
#include "common/host/cluster_dir.h"
#include "common/host/program.h"

char *site_path(const char *pattern, const char *node) {
    AUTO_FREE char *host = program_host_name();
    char *path = text_copy("");
    for (const char *at = text_or(pattern, ""); *at; at++) {
        if (at[0] == '%' && (at[1] == 'n' || at[1] == 'h')) {
            text_append(&path, "%s", *++at == 'n' ? node : host);
        } else {
            text_append(&path, "%c", *at);
        }
    }
    return path;
}

char *site_search_path(const char *search_path) {
    AUTO_FREE char *command = program_sibling("jitney");
    const char *folder = dirname(command);
    AUTO_TEXTS char **folders = text_split(search_path, ":");
    return texts_contain(folders, folder) ? text_copy(search_path) : text_format("%s:%s", folder, search_path);
}

char **site_environment(const char *dir, const char *node) {
    AUTO_FREE char *search_path = site_search_path(STANDARD_SEARCH_PATH);
    char **environment = NULL;
    arrput(environment, text_format("PATH=%s", search_path));
    arrput(environment, text_format(CLUSTER_DIR_VARIABLE "=%s", dir));
    arrput(environment, text_format("SLURMD_NODENAME=%s", node));
    return environment;
}
