#include "common/notation/amount.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "common/limits.h"

static const char UNITS[] = "KMGTP";

void amounts_free(amount_t **amounts) {
    EACH(amount, *amounts) {
        amount_clear(amount);
    }
    arrfree(*amounts);
}

bool amount_parse_count(const char *text, int64_t *count) {
    size_t digit_count = strspn(text, "0123456789");
    const char *suffix = text + digit_count;
    const char *unit = *suffix && !suffix[1] ? strchr(UNITS, toupper((unsigned char)*suffix)) : NULL;
    int shift = unit ? 10 * (int)(unit - UNITS + 1) : 0;
    AUTO_FREE char *digits = text_copy_part(text, digit_count);
    int64_t number = 0;
    if ((*suffix && !unit) || !text_to_integer(digits, 0, MAX_AMOUNT >> shift, &number)) {
        return false;
    }
    *count = number << shift;
    return true;
}

char *amount_format_count(int64_t count) {
    size_t power = 0;
    for (; count && count % KIB == 0 && UNITS[power]; power++) {
        count /= KIB;
    }
    return power ? text_format("%" PRId64 "%c", count, UNITS[power - 1]) : text_format("%" PRId64, count);
}

void amounts_add(amount_t **amounts, const char *name, const char *type, int64_t count) {
    EACH(amount, *amounts) {
        if (text_equal(amount->name, name) && text_equal(amount->type, type)) {
            amount->count += count;
            return;
        }
    }
    arrput(*amounts, ((amount_t){text_copy(name), text_copy(type), count}));
}

int64_t amounts_count(const amount_t *amounts, const char *name, const char *type) {
    int64_t count = 0;
    EACH(amount, amounts) {
        if (text_equal(amount->name, name) && (text_is_empty(type) || text_equal(amount->type, type))) {
            count += amount->count;
        }
    }
    return count;
}

// A type may begin with a digit, as 1g.5gb does, so only what reads as a count is one.
static bool parse_gres_item(const char *item, amount_t **amounts) {
    item += text_starts_with(item, "gres:") || text_starts_with(item, "gres/") ? strlen("gres:") : 0;
    AUTO_TEXTS char **parts = text_split(item, ":=");
    int64_t count = 1;
    if (arrlen(parts) > 1 && amount_parse_count(arrlast(parts), &count)) {
        free(arrpop(parts));
    }
    if (arrlen(parts) < 1 || arrlen(parts) > 2 || item[strlen(item) - 1] == ':') {
        return false;
    }
    const char *type = arrlen(parts) == 2 ? parts[1] : NULL;
    if (type && (*type == '-' || !type[strspn(type, "0123456789.")])) {
        return false;
    }
    amounts_add(amounts, parts[0], type, count);
    return true;
}

static bool parse_license_item(const char *item, amount_t **amounts) {
    size_t length = strcspn(item, ":*=");
    AUTO_FREE char *name = text_copy_part(item, length);
    int64_t count = 1;
    if (!length || (item[length] && !text_to_integer(item + length + 1, 0, UINT32_MAX, &count))) {
        return false;
    }
    amounts_add(amounts, name, NULL, count);
    return true;
}

typedef struct {
    const char *separators;
    bool (*parse_item)(const char *item, amount_t **amounts);
    const char *form;
} list_syntax_t;

static bool parse_list(const char *text, list_syntax_t syntax, amount_t **amounts, char **error) {
    AUTO_TEXTS char **items = strcasecmp(text_or(text, ""), "none") == 0 ? NULL : text_split(text, syntax.separators);
    if (arrlen(items) > MAX_LISTED_AMOUNTS) {
        return fail(error, "the list has more than %d items", MAX_LISTED_AMOUNTS);
    }
    EACH(item, items) {
        if (!syntax.parse_item(*item, amounts)) {
            return fail(error, "%s is not of the form %s", *item, syntax.form);
        }
    }
    return true;
}

bool gres_parse(const char *text, amount_t **amounts, char **error) {
    return parse_list(text, (list_syntax_t){",", parse_gres_item, "NAME[:TYPE][:COUNT]"}, amounts, error);
}

bool licenses_parse(const char *text, amount_t **amounts, char **error) {
    return parse_list(text, (list_syntax_t){",;", parse_license_item, "NAME[:COUNT]"}, amounts, error);
}

amount_t *gres_of(const char *text) {
    amount_t *amounts = NULL;
    AUTO_FREE char *error = NULL;
    gres_parse(text, &amounts, &error);
    return amounts;
}

amount_t *licenses_of(const char *text) {
    amount_t *amounts = NULL;
    AUTO_FREE char *error = NULL;
    licenses_parse(text, &amounts, &error);
    return amounts;
}
