#include "common/conf/values.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "common/limits.h"
#include "common/notation/duration.h"
#include "common/notation/hostlist.h"
#include "common/protocol/settings.h"

#define ZERO_IS_NO_LIMIT "0 is taken as no limit; State=DOWN is the way to keep jobs from starting"

static bool is_word(const char *text, const char *word) {
    return strcasecmp(text, word) == 0;
}

static bool read_flag(const conf_key_t *key, conf_value_t *value, char **error) {
    static const char *const spellings[][2] = {{"NO", "YES"}, {"0", "1"}, {"FALSE", "TRUE"}, {"DOWN", "UP"}};
    for (size_t row = 0; row < COUNT_OF(spellings); row++) {
        value->number = is_word(value->text, spellings[row][true]);
        if (value->number || is_word(value->text, spellings[row][false])) {
            return true;
        }
    }
    return fail(error, "expected YES or NO");
}

static char *show_flag(const conf_key_t *key, const conf_value_t *value) {
    return text_copy(value->number ? "Yes" : "No");
}

static bool is_unlimited(const char *text) {
    return is_word(text, "UNLIMITED") || is_word(text, "INFINITE");
}

static int64_t upper_bound(const conf_key_t *key) {
    return key->most ? key->most : UINT32_MAX;
}

static bool read_integer(const char *text, int64_t least, int64_t most, int64_t *number) {
    size_t length = strlen(text);
    bool in_kibi = length && strchr("kK", text[length - 1]);
    AUTO_FREE char *digits = text_copy_part(text, length - in_kibi);
    if (!text_to_integer(digits, 0, in_kibi ? most / KIB : most, number)) {
        return false;
    }
    *number *= in_kibi ? KIB : 1;
    return *number >= least;
}

static bool read_number(const conf_key_t *key, conf_value_t *value, char **error) {
    value->number = upper_bound(key);
    return is_unlimited(value->text) || read_integer(value->text, key->least, upper_bound(key), &value->number) ||
           fail(error, "expected a whole number from %" PRId64 " to %" PRId64, key->least, upper_bound(key));
}

static char *show_number(const conf_key_t *key, const conf_value_t *value) {
    if (value->number == UNLIMITED) {
        return text_copy("UNLIMITED");
    }
    return text_format("%" PRId64 "%s%s", value->number, key->unit ? " " : "", text_or(key->unit, ""));
}

static bool read_capped_number(const conf_key_t *key, conf_value_t *value, char **error) {
    if (read_integer(value->text, upper_bound(key) + 1, INT64_MAX, &value->number)) {
        value->number = upper_bound(key);
        value->caveat = "the largest possible value is used instead";
        return true;
    }
    return read_number(key, value, error);
}

static bool read_count(const conf_key_t *key, conf_value_t *value, char **error) {
    if (!read_integer(value->text, 0, MAX_NODE_CPUS, &value->number)) {
        return fail(error, "expected a whole number from 1 to %d", MAX_NODE_CPUS);
    }
    if (value->number == 0) {
        value->number = 1;
        value->caveat = "0 is taken as 1";
    }
    return true;
}

static bool read_allowance(const conf_key_t *key, conf_value_t *value, char **error) {
    value->number = UNLIMITED;
    return is_unlimited(value->text) || is_word(value->text, "-1") || read_number(key, value, error) ||
           fail(error, "%s, or UNLIMITED", *error);
}

static bool read_limit(const conf_key_t *key, conf_value_t *value, char **error) {
    if (!read_allowance(key, value, error)) {
        return false;
    }
    value->caveat = value->number == 0 ? ZERO_IS_NO_LIMIT : NULL;
    return true;
}

static bool read_megabytes(const conf_key_t *key, conf_value_t *value, char **error) {
    return (key->least == 0 && is_unlimited(value->text)) ||
           read_integer(value->text, key->least, MAX_MEMORY_MB, &value->number) ||
           fail(error, "expected a whole number of megabytes from %" PRId64 " to %lld, with no unit", key->least,
                MAX_MEMORY_MB);
}

static char *show_megabytes(const conf_key_t *key, const conf_value_t *value) {
    return value->number ? show_number(key, value) : text_copy("UNLIMITED");
}

static bool read_duration(const conf_key_t *key, conf_value_t *value, char **error) {
    return duration_parse_minutes(value->text, &value->number) ||
           fail(error, "expected a time such as 90 (minutes), 1:30:00, 2-12 (days and hours) or UNLIMITED");
}

static char *show_duration(const conf_key_t *key, const conf_value_t *value) {
    return duration_format_full(duration_minutes_to_seconds(value->number));
}

static bool read_time_limit(const conf_key_t *key, conf_value_t *value, char **error) {
    if (!read_duration(key, value, error)) {
        return false;
    }
    value->caveat = value->number == 0 ? ZERO_IS_NO_LIMIT : NULL;
    return true;
}

static bool read_host_list(const conf_key_t *key, conf_value_t *value, char **error) {
    AUTO_TEXTS char **names = NULL;
    return hostlist_expand(value->text, &names, error);
}

const value_type_t as_flag = {read_flag, show_flag};
const value_type_t as_bit = {read_flag, show_number};
const value_type_t as_number = {read_number, show_number};
const value_type_t as_capped_number = {read_capped_number, show_number};
const value_type_t as_count = {read_count, show_number};
const value_type_t as_allowance = {read_allowance, show_number};
const value_type_t as_limit = {read_limit, show_number};
const value_type_t as_megabytes = {read_megabytes, show_megabytes};
const value_type_t as_duration = {read_duration, show_duration};
const value_type_t as_time_limit = {read_time_limit, show_duration};
const value_type_t as_host_list = {read_host_list, NULL};

void store_flag(void *member, const conf_value_t *value) {
    *(bool *)member = value->number != 0;
}

void store_number(void *member, const conf_value_t *value) {
    *(int64_t *)member = value->number;
}

void store_bits(void *member, const conf_value_t *value) {
    *(int64_t *)member |= value->number;
}

void store_limit(void *member, const conf_value_t *value) {
    *(int64_t *)member = value->number == UNLIMITED ? 0 : value->number;
}

void store_choice(void *member, const conf_value_t *value) {
    *(int *)member = (int)value->number;
}

void store_text(void *member, const conf_value_t *value) {
    text_set(member, text_or(value->text, NULL));
}

void store_one_more(void *member, const conf_value_t *value) {
    if (!text_is_empty(value->text)) {
        arrput(*(char ***)member, text_copy(value->text));
    }
}

void store_names(void *member, const conf_value_t *value) {
    char ***names = member;
    texts_free(names);
    *names = text_split(value->text, ", \t");
}

void store_names_or_all(void *member, const conf_value_t *value) {
    store_names(member, is_word(value->text, "ALL") ? &(conf_value_t){0} : value);
}

void store_memory_per_cpu(void *member, const conf_value_t *value) {
    *(memory_rule_t *)member = (memory_rule_t){.per_cpu_mb = value->number};
}

void store_memory_per_node(void *member, const conf_value_t *value) {
    *(memory_rule_t *)member = (memory_rule_t){.per_node_mb = value->number};
}

bool value_read(const conf_key_t *key, const char *text, conf_value_t *value, char **error) {
    *value = (conf_value_t){.text = text_or(text, "")};
    return !key->type || key->type->read(key, value, error);
}

char *value_show(const conf_key_t *key, const conf_value_t *value) {
    return key->type && key->type->show ? key->type->show(key, value) : text_copy(value->text);
}

bool value_is_preset(const conf_key_t *key, const conf_value_t *value) {
    const char *plugin = strchr(value->text, '/');
    if (text_is_empty(value->text) || is_word(plugin ? plugin + 1 : value->text, "none")) {
        return true;
    }
    conf_value_t preset = {0};
    AUTO_FREE char *error = NULL;
    if (!key->preset || !value_read(key, key->preset, &preset, &error)) {
        return false;
    }
    AUTO_FREE char *given = value_show(key, value);
    AUTO_FREE char *in_force = value_show(key, &preset);
    return is_word(given, in_force);
}
