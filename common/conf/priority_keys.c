#include "common/conf/priority_keys.h"

#include "common/conf/cluster_words.h"
#include "common/conf/notes.h"
#include "common/notation/weights.h"

#define ENFORCES(what) SETTING(bits, enforced), .bare = (what)
#define PRIORITY_FLAG(what) HONOURED, SETTING(bits, priority.flags), .bare = (what)
#define RESETS(period) HONOURED, SETTING(choice, priority.reset_period), .bare = (period)
#define ALWAYS_RECORDED UNSUPPORTED("every job and step is recorded")

enum { WITH_LIMITS = ENFORCE_ASSOCIATIONS | ENFORCE_LIMITS };

static const conf_key_t enforcements[] = {
    {"associations", HONOURED, ENFORCES(ENFORCE_ASSOCIATIONS)},
    {"limits", HONOURED, ENFORCES(WITH_LIMITS)},
    {"qos", HONOURED, ENFORCES(ENFORCE_ASSOCIATIONS | ENFORCE_QOS)},
    {"safe", HONOURED, ENFORCES(WITH_LIMITS | ENFORCE_SAFE)},
    {"all", HONOURED, ENFORCES(WITH_LIMITS | ENFORCE_QOS | ENFORCE_SAFE)},
    {"none", HONOURED},
    {"0", HONOURED},
    {"1", HONOURED, ENFORCES(ENFORCE_ASSOCIATIONS)},
    {"2", HONOURED, ENFORCES(WITH_LIMITS)},
    {"wckeys", UNSUPPORTED("a job may name any workload key"), ENFORCES(ENFORCE_ASSOCIATIONS)},
    {"nojobs", ALWAYS_RECORDED},
    {"nosteps", ALWAYS_RECORDED},
};
const key_table_t enforcement_words = KEY_TABLE(NULL, enforcements);

static const conf_key_t priority_types[] = {
    {"priority/basic", HONOURED, SETTING(flag, priority.multifactor), .bare = false},
    {"priority/multifactor", HONOURED, SETTING(flag, priority.multifactor), .bare = true},
    {"priority/multifactor2", HONOURED, SETTING(flag, priority.multifactor), .bare = true},
};
const key_table_t priority_type_words = KEY_TABLE(NULL, priority_types);

static const conf_key_t priority_flags[] = {
    {"ACCRUE_ALWAYS", PRIORITY_FLAG(PRIORITY_ACCRUE_ALWAYS)},
    {"CALCULATE_RUNNING", UNSUPPORTED("a running job keeps the priority that it started with")},
    {"DEPTH_OBLIVIOUS", UNSUPPORTED("the classic formula is used"), SETTING(bits, priority.flags),
     .bare = PRIORITY_NO_FAIR_TREE},
    {"FAIR_TREE", HONOURED},
    {"INCR_ONLY", UNSUPPORTED("a waiting job's priority can fall")},
    {"MAX_TRES", PRIORITY_FLAG(PRIORITY_MAX_TRES)},
    {"MAX_TRES_GRES", PRIORITY_FLAG(PRIORITY_MAX_TRES_GRES)},
    {"NO_FAIR_TREE", PRIORITY_FLAG(PRIORITY_NO_FAIR_TREE)},
    {"NO_NORMAL_ALL",
     PRIORITY_FLAG(PRIORITY_RAW_ASSOCIATION | PRIORITY_RAW_PARTITION | PRIORITY_RAW_QOS | PRIORITY_RAW_TRES)},
    {"NO_NORMAL_ASSOC", PRIORITY_FLAG(PRIORITY_RAW_ASSOCIATION)},
    {"NO_NORMAL_PART", PRIORITY_FLAG(PRIORITY_RAW_PARTITION)},
    {"NO_NORMAL_QOS", PRIORITY_FLAG(PRIORITY_RAW_QOS)},
    {"NO_NORMAL_TRES", PRIORITY_FLAG(PRIORITY_RAW_TRES)},
    {"SMALL_RELATIVE_TO_TIME", PRIORITY_FLAG(PRIORITY_SMALL_RELATIVE_TO_TIME)},
    {"TICKET_BASED", RETIRED},
};
const key_table_t priority_flag_words = {
    .keys = priority_flags, .key_count = COUNT_OF(priority_flags), .is_open = true};

static const conf_key_t reset_periods[] = {
    {"NONE", RESETS(RESET_NEVER)},
    {"NOW", UNSUPPORTED("usage is not reset on reconfiguring; use `sacctmgr modify account root set RawUsage=0`")},
    {"DAILY", RESETS(RESET_DAILY)},
    {"WEEKLY", RESETS(RESET_WEEKLY)},
    {"MONTHLY", RESETS(RESET_MONTHLY)},
    {"QUARTERLY", RESETS(RESET_QUARTERLY)},
    {"YEARLY", RESETS(RESET_YEARLY)},
};
const key_table_t reset_period_words = KEY_TABLE(NULL, reset_periods);

static bool read_weights(const conf_key_t *key, conf_value_t *value, char **error) {
    AUTO_WEIGHTS *weights = NULL;
    return weights_parse(value->text, &weights, error);
}

const value_type_t as_weights = {read_weights, NULL};
