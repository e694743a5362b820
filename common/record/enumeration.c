#include "common/record/enumeration.h"

#include <string.h>
#include <strings.h>

int enumeration_find(const enumeration_t *enumeration, const char *name, size_t name_length) {
    for (size_t value = 0; value < enumeration->count; value++) {
        const char *candidate = enumeration->names[value];
        if (strlen(candidate) == name_length && strncasecmp(candidate, name, name_length) == 0) {
            return (int)value;
        }
    }
    return -1;
}
