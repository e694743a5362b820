#include "common/notation/size.h"

#include <ctype.h>
#include <string.h>

#include "common/base/text.h"
#include "common/limits.h"

// Each is KIB times the one before.
static const char units[] = "KMGT";
static const char shown_units[] = "KMGTP";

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

// Bytes are the 0th.
static int power_of(char unit) {
    return unit ? (int)(strchr(shown_units, unit) - shown_units) + 1 : 0;
}

static char *format_amount(double amount, int power) {
    if (amount == 0) {
        return text_copy("0");
    }
    return text_format("%.*f%.*s", amount == (double)(int64_t)amount ? 0 : 2, amount, power > 0,
                       &shown_units[MAX(power - 1, 0)]);
}

char *size_format(int64_t count, char unit) {
    double amount = (double)count;
    int power = power_of(unit);
    for (; shown_units[power] && amount >= KIB && (int64_t)amount % (KIB / 2) == 0; power++) {
        amount /= KIB;
    }
    return format_amount(amount, power);
}

char *size_format_mb(int64_t megabytes) {
    return size_format(megabytes, 'M');
}

char *size_format_as(int64_t count, char unit, char wanted) {
    double amount = (double)count;
    for (int power = power_of(unit); power != power_of(wanted); power += COMPARE(power_of(wanted), power)) {
        amount = power < power_of(wanted) ? amount / KIB : amount * KIB;
    }
    return format_amount(amount, power_of(wanted));
}
