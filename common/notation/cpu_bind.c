#include "common/notation/cpu_bind.h"

#include <ctype.h>
#include <string.h>

#include "common/limits.h"

typedef struct {
    const char *name;
    const char *other_name;
    bind_rule_t rule;
    bind_unit_t unit;
} bind_type_t;

static const bind_type_t types[] = {
    {"none", "no", BIND_NONE, BIND_THREADS},
    {"threads", "thread", BIND_EVENLY, BIND_THREADS},
    {"cores", "core", BIND_EVENLY, BIND_CORES},
    {"ldoms", "ldom", BIND_EVENLY, BIND_DOMAINS},
    {"sockets", "socket", BIND_EVENLY, BIND_SOCKETS},
    {"rank", "rank", BIND_RANK, BIND_THREADS},
    {"rank_ldom", "rank_ldom", BIND_RANK, BIND_DOMAINS},
    {"map_cpu", "mapcpu", BIND_MAP, BIND_THREADS},
    {"map_ldom", "mapldom", BIND_MAP, BIND_DOMAINS},
    {"mask_cpu", "maskcpu", BIND_MASK, BIND_THREADS},
    {"mask_ldom", "maskldom", BIND_MASK, BIND_DOMAINS},
};

enum { BITS_PER_DIGIT = 4, HEXADECIMAL = 16 };

static bool is_either(const char *word, const char *name, const char *other_name) {
    return strcasecmp(word, name) == 0 || strcasecmp(word, other_name) == 0;
}

static const bind_type_t *find_type(const char *word) {
    for (size_t row = 0; row < COUNT_OF(types); row++) {
        if (is_either(word, types[row].name, types[row].other_name)) {
            return &types[row];
        }
    }
    return NULL;
}

static bool takes_list(bind_rule_t rule) {
    return rule == BIND_MAP || rule == BIND_MASK;
}

static bool has_hex_prefix(const char *text) {
    return strncasecmp(text, "0x", strlen("0x")) == 0;
}

static bool parse_id(const char *text, int64_t **set) {
    char *end = NULL;
    int64_t id = strtoll(text, &end, has_hex_prefix(text) ? HEXADECIMAL : 10);
    arrput(*set, id);
    return isdigit((unsigned char)*text) && !*end && id < MAX_NODE_CPUS;
}

static bool parse_mask(const char *text, int64_t **set) {
    const char *digits = text + (has_hex_prefix(text) ? strlen("0x") : 0);
    size_t length = strlen(digits);
    if (strspn(digits, "0123456789abcdefABCDEF") < length || length > MAX_NODE_CPUS / BITS_PER_DIGIT) {
        return false;
    }
    for (size_t bit = 0; bit < length * BITS_PER_DIGIT; bit++) {
        char digit[] = {digits[length - 1 - bit / BITS_PER_DIGIT], '\0'};
        if (strtol(digit, NULL, HEXADECIMAL) >> bit % BITS_PER_DIGIT & 1) {
            arrput(*set, bit);
        }
    }
    return *set;
}

// ITEM or ITEM*COUNT. A repeated set is stored once, and pointed to by neighbouring elements.
static bool add_item(cpu_bind_t *bind, const char *item, char **error) {
    const char *star = strchrnul(item, '*');
    AUTO_FREE char *value = text_copy_part(item, star - item);
    AUTO_ARRAY int64_t *set = NULL;
    int64_t count = 1;
    if (!(bind->rule == BIND_MAP ? parse_id : parse_mask)(value, &set)) {
        return fail(error, "'%s' is not %s", value,
                    bind->rule == BIND_MAP ? "the number of a CPU or a domain" : "a hexadecimal mask with a bit set");
    }
    if ((*star && !text_to_integer(star + 1, 1, MAX_NODE_CPUS, &count)) || arrlen(bind->sets) + count > MAX_NODE_CPUS) {
        return fail(error, "'%s' must repeat at least once, in a list of at most %d", item, MAX_NODE_CPUS);
    }
    int64_t *kept = TAKE(set);
    while (count--) {
        arrput(bind->sets, kept);
    }
    return true;
}

static bool take_word(cpu_bind_t *bind, const char *word, char **error) {
    const char *colon = word + strcspn(word, ":=");
    AUTO_FREE char *name = text_copy_part(word, colon - word);
    const bind_type_t *type = find_type(name);
    if (is_either(word, "quiet", "q") || is_either(word, "verbose", "v")) {
        bind->verbose = is_either(word, "verbose", "v");
        return true;
    }
    if (!type && takes_list(bind->rule)) {
        return add_item(bind, word, error);
    }
    if (!type || (*colon && !takes_list(type->rule))) {
        return fail(error,
                    "unrecognized --cpu-bind argument \"%s\"; it takes none, threads, cores, ldoms, sockets, rank, "
                    "rank_ldom, map_cpu:LIST, mask_cpu:LIST, map_ldom:LIST or mask_ldom:LIST",
                    word);
    }
    cpu_bind_clear(bind);
    bind->rule = type->rule;
    bind->unit = type->unit;
    return !*colon || !colon[1] || add_item(bind, colon + 1, error);
}

bool cpu_bind_parse(const char *text, cpu_bind_t *bind, char **error) {
    AUTO_TEXTS char **words = text_split(text, ",");
    EACH(word, words) {
        if (!take_word(bind, *word, error)) {
            return false;
        }
    }
    return !takes_list(bind->rule) || bind->sets ||
           fail(error, "--cpu-bind=%s lacks its list, as in map_cpu:0,2", text);
}

void cpu_bind_clear(cpu_bind_t *bind) {
    for (ptrdiff_t index = arrlen(bind->sets) - 1; index >= 0; index--) {
        if (index == 0 || bind->sets[index] != bind->sets[index - 1]) {
            arrfree(bind->sets[index]);
        }
    }
    arrfree(bind->sets);
}
