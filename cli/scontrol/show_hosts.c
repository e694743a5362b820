// scontrol show hostnames, hostlist and hostlistsorted, which need no cluster.
#include <stdio.h>

#include "cli/scontrol/show.h"
#include "common/host/file.h"
#include "common/limits.h"
#include "common/notation/hostlist.h"

static bool expand(const char *list, char ***names) {
    AUTO_FREE char *error = NULL;
    if (hostlist_expand(list, names, &error)) {
        return true;
    }
    reject(ERROR_LEAD "%s", error);
    return reject("Invalid hostlist: %s", list);
}

bool show_host_names(session_t *session, const char *name) {
    const char *list = name ? name : text_or(getenv("SLURM_JOB_NODELIST"), getenv("SLURM_NODELIST"));
    if (!list) {
        return reject(ERROR_LEAD "host list is empty");
    }
    AUTO_TEXTS char **names = NULL;
    if (!expand(list, &names)) {
        return false;
    }
    EACH(host, names) {
        puts(*host);
    }
    return true;
}

// An absolute path names a file that holds the list, and - is standard input.
static bool read_names(const char *source, char ***names) {
    if (!source) {
        return reject("invalid encode argument");
    }
    if (*source != '/' && !text_equal(source, "-")) {
        return expand(source, names);
    }
    AUTO(bytes_free) bytes_t content = {0};
    AUTO_FREE char *error = NULL;
    if (!file_read(*source == '/' ? source : "/dev/stdin", MAX_REQUEST_BYTES, &content, &error)) {
        reject(ERROR_LEAD "%s", error);
        return reject("Can not open %s", source);
    }
    return expand(text_or(content.data, ""), names);
}

static bool print_folded(const char *source, bool sorted) {
    AUTO_TEXTS char **names = NULL;
    if (!read_names(source, &names)) {
        return false;
    }
    if (sorted) {
        hostlist_sort(names);
    }
    AUTO_FREE char *list = hostlist_fold(names);
    puts(text_or(list, ""));
    return true;
}

bool show_host_list(session_t *session, const char *name) {
    return print_folded(name, false);
}

bool show_sorted_host_list(session_t *session, const char *name) {
    return print_folded(name, true);
}
