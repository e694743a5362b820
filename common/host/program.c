#include "common/host/program.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <libgen.h>
#include <net/if.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/limits.h"

char *program_sibling(const char *name) {
    char self[MAX_PATH_BYTES + 1] = ""; // readlink, as realpath fails once an upgrade has replaced the file
    return readlink("/proc/self/exe", self, MAX_PATH_BYTES) > 0 ? text_format("%s/%s", dirname(self), name)
                                                                : text_copy(name);
}

char *program_host_name(void) {
    struct utsname host;
    uname(&host);
    return text_copy_part(host.nodename, strcspn(host.nodename, "."));
}

char *program_host_address(void) {
    struct ifaddrs *interfaces = NULL;
    struct in_addr address = {htonl(INADDR_LOOPBACK)};
    getifaddrs(&interfaces);
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        bool is_usable = (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
        if (is_usable && each->ifa_addr && each->ifa_addr->sa_family == AF_INET) {
            address = ((const struct sockaddr_in *)each->ifa_addr)->sin_addr;
            break;
        }
    }
    freeifaddrs(interfaces);
    char text[INET_ADDRSTRLEN];
    return text_copy(inet_ntop(AF_INET, &address, text, sizeof text));
}

void program_raise_descriptor_limit(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}
