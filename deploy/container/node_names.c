// A glibc name service, `jitney` in /etc/nsswitch.conf: a node whose agent runs on this host is at 127.0.0.1.
// Job scripts hand pretend nodes' names to MPI and PyTorch, and a container's /etc/hosts is writable by root alone.
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <nss.h>
#include <stdalign.h>
#include <string.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/host/cluster_dir.h"

// NOLINTBEGIN(bugprone-reserved-identifier): glibc chooses these names
__attribute__((visibility("default"))) nss_gethostbyname2_r _nss_jitney_gethostbyname2_r;
__attribute__((visibility("default"))) nss_gethostbyname_r _nss_jitney_gethostbyname_r;
// NOLINTEND(bugprone-reserved-identifier)

// What a hostent points to.
typedef struct {
    char *aliases[1];
    char *addresses[2];
    struct in_addr address;
    char name[];
} answer_t;

// A daemon that closed its own pid file would lose its lock, so the file is not opened: its presence is enough.
static bool is_local_node(const char *name) {
    AUTO_FREE char *dir = cluster_dir_find();
    AUTO_FREE char *path = text_format("%s/" RUN_FOLDER "/node-%s.pid", dir, name);
    return !strchr(name, '/') && access(path, F_OK) == 0;
}

enum nss_status _nss_jitney_gethostbyname2_r(const char *name, int family, struct hostent *host, char *buffer,
                                             size_t size, int *error, int *host_error) {
    if (family != AF_INET || !is_local_node(name)) {
        *error = ENOENT;
        *host_error = HOST_NOT_FOUND;
        return NSS_STATUS_NOTFOUND;
    }
    size_t padding = -(uintptr_t)buffer % alignof(answer_t);
    size_t name_size = strlen(name) + 1;
    if (size < padding + sizeof(answer_t) + name_size) {
        *error = ERANGE;
        *host_error = NETDB_INTERNAL;
        return NSS_STATUS_TRYAGAIN;
    }
    answer_t *answer = (answer_t *)(buffer + padding);
    *answer = (answer_t){.addresses = {(char *)&answer->address}, .address = {htonl(INADDR_LOOPBACK)}};
    memcpy(answer->name, name, name_size);
    *host = (struct hostent){answer->name, answer->aliases, AF_INET, sizeof answer->address, answer->addresses};
    return NSS_STATUS_SUCCESS;
}

enum nss_status _nss_jitney_gethostbyname_r(const char *name, struct hostent *host, char *buffer, size_t size,
                                            int *error, int *host_error) {
    return _nss_jitney_gethostbyname2_r(name, AF_INET, host, buffer, size, error, host_error);
}
