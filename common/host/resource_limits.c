#include "common/host/resource_limits.h"

#include <sys/resource.h>

#include "common/base/text.h"

const resource_name_t resource_names[RESOURCE_COUNT] = {
    {"AS", RLIMIT_AS},       {"CORE", RLIMIT_CORE},       {"CPU", RLIMIT_CPU},       {"DATA", RLIMIT_DATA},
    {"FSIZE", RLIMIT_FSIZE}, {"MEMLOCK", RLIMIT_MEMLOCK}, {"NOFILE", RLIMIT_NOFILE}, {"NPROC", RLIMIT_NPROC},
    {"RSS", RLIMIT_RSS},     {"STACK", RLIMIT_STACK},
};

int resource_limit_find(const char *name) {
    for (size_t row = 0; row < RESOURCE_COUNT; row++) {
        if (text_equal(resource_names[row].name, name)) {
            return resource_names[row].resource;
        }
    }
    return -1;
}
