#include "common/notation/size.h"

#include <ctype.h>
#include <string.h>

#include "common/base/text.h"
#include "common/limits.h"

// Each is KIB times the one before.
static const char units[] = "KMGT";

bool size_parse_mb(const char *text, int64_t *megabytes) {
    char *suffix = NULL;
    long long number = strtoll(text_or(text, "-"), &suffix, 10);
    if (text_is_empty(text) || suffix == text || number < 0) {
        return false;
    }
    const char *unit = strchr(units, *suffix ? toupper((unsigned char)*suffix) : 'M');
    if (!unit || (strlen(suffix) > 1 && strcasecmp(suffix + 1, "B") != 0)) {
        return false;
    }
    int64_t unit_kb = 1;
    for (; unit > units; unit--) {
        unit_kb *= KIB;
    }
    if (number > MAX_MEMORY_MB * KIB / unit_kb) {
        return false;
    }
    *megabytes = (number * unit_kb + KIB - 1) / KIB;
    return true;
}

char *size_format_mb(int64_t megabytes) {
    if (megabytes == 0) {
        return text_copy("0");
    }
    const char *unit = "MGTP";
    double amount = (double)megabytes;
    for (; unit[1] && amount >= KIB && (int64_t)amount % (KIB / 2) == 0; unit++) {
        amount /= KIB;
    }
    return text_format("%.*f%c", amount == (double)(int64_t)amount ? 0 : 2, amount, *unit);
}
