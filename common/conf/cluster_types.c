#include "common/conf/cluster_types.h"

#include <ctype.h>
#include <string.h>

#include "common/conf/names.h"
#include "common/host/resource_limits.h"
#include "common/limits.h"
#include "common/protocol/mpi.h"
#include "common/protocol/settings.h"

static bool read_cluster_name(const conf_key_t *key, conf_value_t *value, char **error) {
    return name_check(value->text, error);
}

static char *show_cluster_name(const conf_key_t *key, const conf_value_t *value) {
    char *name = text_copy(value->text);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return name;
}

void store_cluster_name(void *member, const conf_value_t *value) {
    AUTO_FREE char *name = show_cluster_name(NULL, value);
    text_set(member, name);
}

static bool read_enforcement(const conf_key_t *key, conf_value_t *value, char **error) {
    enforcement_t enforcement = ENFORCE_NO;
    if (enforcement_parse(value->text, &enforcement)) {
        value->number = enforcement;
        return true;
    }
    if (!as_flag.read(key, value, error)) {
        return fail(error, "expected NO, ANY or ALL");
    }
    value->number = value->number ? ENFORCE_ANY : ENFORCE_NO;
    return true;
}

static char *show_enforcement(const conf_key_t *key, const conf_value_t *value) {
    return text_copy(enforcement_name((enforcement_t)value->number));
}

static bool read_licenses(const conf_key_t *key, conf_value_t *value, char **error) {
    AUTO_AMOUNTS *licenses = NULL;
    return licenses_parse(value->text, &licenses, error);
}

void store_licenses(void *member, const conf_value_t *value) {
    amounts_free(member);
    *(amount_t **)member = licenses_of(value->text);
}

// A value's number has one bit for each of resource_names.
enum { ALL_LIMITS = (1 << RESOURCE_COUNT) - 1 };

static int64_t limit_bits(const char *name) {
    name += strncasecmp(name, "RLIMIT_", strlen("RLIMIT_")) == 0 ? strlen("RLIMIT_") : 0;
    for (size_t bit = 0; bit < RESOURCE_COUNT; bit++) {
        if (strcasecmp(name, resource_names[bit].name) == 0) {
            return 1 << bit;
        }
    }
    return strcasecmp(name, "ALL") == 0 ? ALL_LIMITS : 0;
}

static bool read_limit_names(const conf_key_t *key, conf_value_t *value, char **error) {
    AUTO_TEXTS char **names = text_split(value->text, ", \t");
    EACH(name, names) {
        if (!limit_bits(*name) && strcasecmp(*name, "NONE") != 0) {
            AUTO_TEXTS char **known = NULL;
            store_limit_names(&known, &(conf_value_t){.number = ALL_LIMITS});
            AUTO_FREE char *choices = texts_join(known, ", ");
            return fail(error, "expected ALL, NONE or some of %s", choices);
        }
        value->number |= limit_bits(*name);
    }
    return true;
}

void store_limit_names(void *member, const conf_value_t *value) {
    char ***names = member;
    texts_free(names);
    for (size_t bit = 0; bit < RESOURCE_COUNT; bit++) {
        if (value->number & (1 << bit)) {
            arrput(*names, text_copy(resource_names[bit].name));
        }
    }
}

void store_other_limit_names(void *member, const conf_value_t *value) {
    store_limit_names(member, &(conf_value_t){.number = ~value->number});
}

enum { MINUTES_PER_DAY = 24 * 60 };

// The first counts where none is named. A month is the longest, so that nothing goes early.
static const struct {
    const char *name;
    int64_t minutes;
} age_units[] = {{"months", 31L * MINUTES_PER_DAY}, {"days", MINUTES_PER_DAY}, {"hours", 60}};

static bool read_purge_age(const conf_key_t *key, conf_value_t *value, char **error) {
    const char *unit = value->text + strspn(value->text, "0123456789");
    AUTO_FREE char *digits = text_copy_part(value->text, unit - value->text);
    for (size_t row = 0; row < COUNT_OF(age_units); row++) {
        if (strncasecmp(unit, age_units[row].name, strlen(unit)) == 0 &&
            text_to_integer(digits, 1, MAX_TIME_LIMIT_MINUTES / age_units[row].minutes, &value->number)) {
            value->number *= age_units[row].minutes;
            return true;
        }
    }
    return strcasecmp(value->text, "NONE") == 0 ||
           fail(error, "expected NONE, or an age of up to 100 years such as 12months, 90days or 48hours");
}

const value_type_t as_purge_age = {read_purge_age, NULL};
const value_type_t as_cluster_name = {read_cluster_name, show_cluster_name};
const value_type_t as_enforcement = {read_enforcement, show_enforcement};
const value_type_t as_licenses = {read_licenses, NULL};
const value_type_t as_limit_names = {read_limit_names, NULL};

static bool read_mpi_type(const conf_key_t *key, conf_value_t *value, char **error) {
    value->caveat = mpi_type_find(value->text) ? NULL : "only pmi2 and pmix are served, so it counts as none";
    return true;
}

const value_type_t as_mpi_type = {.read = read_mpi_type};
