#include "common/conf/names.h"

#include <ctype.h>
#include <string.h>

#include "common/base/text.h"
#include "common/limits.h"

bool name_check(const char *name, char **error) {
    if (text_is_empty(name) || strlen(name) > MAX_HOST_NAME_BYTES) {
        return fail(error, "a name must have 1 to %d bytes", MAX_HOST_NAME_BYTES);
    }
    for (; *name; name++) {
        if (iscntrl((unsigned char)*name) || strchr(" ,/[]=\"", *name)) {
            return fail(error, "a name cannot hold '%c'", *name);
        }
    }
    return true;
}
