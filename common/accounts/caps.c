#include "common/accounts/caps.h"

#include <inttypes.h>
#include <string.h>

#include "common/notation/duration.h"
#include "common/notation/size.h"
#include "common/protocol/tres.h"

typedef struct {
    scope_t scope;
    measure_t measure;
    const char *before; // the parts of its reason, around the resource's name
    const char *after;
} cap_rule_t;

static const cap_rule_t rules[] = {
    [CAP_GROUP_JOBS] = {SCOPE_GROUP, MEASURE_RUNNING, "Grp", "JobsLimit"},
    [CAP_GROUP_SUBMITTED] = {SCOPE_GROUP, MEASURE_SUBMITTED, "Grp", "SubmitJobsLimit"},
    [CAP_GROUP_ACCRUING] = {SCOPE_GROUP, MEASURE_ACCRUING, "Grp", "JobsAccrue"},
    [CAP_GROUP_WALL] = {SCOPE_GROUP, MEASURE_WALL, "Grp", "WallLimit"},
    [CAP_GROUP_MINUTES] = {SCOPE_GROUP, MEASURE_MINUTES, "Grp", "Minutes"},
    [CAP_GROUP_TRES] = {SCOPE_GROUP, MEASURE_TRES, "Grp", ""},
    [CAP_GROUP_RUN_MINUTES] = {SCOPE_GROUP, MEASURE_RUN_MINUTES, "Grp", "RunMinutes"},
    [CAP_ACCOUNT_JOBS] = {SCOPE_ACCOUNT, MEASURE_RUNNING, "Max", "JobsPerAccount"},
    [CAP_ACCOUNT_SUBMITTED] = {SCOPE_ACCOUNT, MEASURE_SUBMITTED, "Max", "SubmitJobsPerAccount"},
    [CAP_ACCOUNT_ACCRUING] = {SCOPE_ACCOUNT, MEASURE_ACCRUING, "Max", "JobsAccruePerAccount"},
    [CAP_ACCOUNT_TRES] = {SCOPE_ACCOUNT, MEASURE_TRES, "Max", "PerAccount"},
    [CAP_ACCOUNT_RUN_MINUTES] = {SCOPE_ACCOUNT, MEASURE_RUN_MINUTES, "Max", "RunMinsPerAccount"},
    [CAP_USER_JOBS] = {SCOPE_USER, MEASURE_RUNNING, "Max", "JobsPerUserLimit"},
    [CAP_USER_SUBMITTED] = {SCOPE_USER, MEASURE_SUBMITTED, "Max", "SubmitJobPerUserLimit"},
    [CAP_USER_ACCRUING] = {SCOPE_USER, MEASURE_ACCRUING, "Max", "JobsAccruePerUser"},
    [CAP_USER_TRES] = {SCOPE_USER, MEASURE_TRES, "Max", "PerUser"},
    [CAP_USER_RUN_MINUTES] = {SCOPE_USER, MEASURE_RUN_MINUTES, "Max", "RunMinsPerUser"},
    [CAP_JOB_WALL] = {SCOPE_JOB, MEASURE_WALL, "Max", "WallDurationPerJobLimit"},
    [CAP_JOB_MINUTES] = {SCOPE_JOB, MEASURE_MINUTES, "Max", "MinutesPerJob"},
    [CAP_JOB_TRES] = {SCOPE_JOB, MEASURE_TRES, "Max", "PerJob"},
    [CAP_NODE_TRES] = {SCOPE_JOB, MEASURE_TRES_ON_NODE, "Max", "PerNode"},
    [CAP_JOB_LEAST_TRES] = {SCOPE_JOB, MEASURE_LEAST_TRES, "Min", ""},
    [CAP_PRIORITY_THRESHOLD] = {SCOPE_JOB, MEASURE_PRIORITY, "Min", "PrioThreshold"},
};

scope_t cap_scope(cap_kind_t kind) {
    return rules[kind].scope;
}

measure_t cap_measure(cap_kind_t kind) {
    return rules[kind].measure;
}

bool cap_counts_tres(cap_kind_t kind) {
    return cap_measure(kind) >= MEASURE_TRES;
}

bool cap_is_for_qos_only(cap_kind_t kind) {
    return cap_scope(kind) == SCOPE_ACCOUNT || kind == CAP_JOB_LEAST_TRES || kind == CAP_USER_TRES;
}

const cap_t *caps_find(const cap_t *caps, cap_kind_t kind, const char *tres) {
    EACH(cap, caps) {
        if (cap->kind == kind && text_equal(cap->tres, tres)) {
            return cap;
        }
    }
    return NULL;
}

void caps_set(cap_t **caps, cap_kind_t kind, const char *tres, int64_t value) {
    cap_t *old = (cap_t *)caps_find(*caps, kind, tres);
    if (old && value >= 0) {
        old->value = value;
    } else if (old) {
        ptrdiff_t index = old - *caps;
        cap_clear(old);
        arrdel(*caps, index);
    } else if (value >= 0) {
        arrput(*caps, ((cap_t){kind, text_copy(tres), value}));
    }
}

static const char *resource_word(const char *tres, bool of_qos) {
    static const char *const words[][2] = {
        {TRES_CPU, "Cpu"}, {TRES_NODE, "Node"}, {TRES_BILLING, "Billing"}, {"gres/", "GRES"}, {"license/", "License"},
    };
    for (size_t row = 0; row < COUNT_OF(words); row++) {
        if (text_starts_with(tres, words[row][0])) {
            return words[row][1];
        }
    }
    return !text_equal(tres, TRES_MEMORY) ? "Unknown" : of_qos ? "Memory" : "Mem";
}

// Where Slurm's words stray from the pattern.
static const char *const irregular_reasons[][2] = {
    {"GrpCpu", "GrpCpuLimit"},
    {"GrpMem", "GrpMemLimit"},
    {"GrpMemory", "GrpMemLimit"},
    {"GrpNode", "GrpNodeLimit"},
    {"GrpCpuMinutes", "GrpCPUMinutesLimit"},
    {"GrpCpuRunMinutes", "GrpCPURunMinutesLimit"},
    {"MaxCpuPerJob", "MaxCpuPerJobLimit"},
    {"MaxNodePerJob", "MaxNodePerJobLimit"},
    {"MaxCpuMinutesPerJob", "MaxCpuMinutesPerJobLimit"},
    {"MaxCpuPerUser", "MaxCpuPerUserLimit"},
    {"MaxNodePerUser", "MaxNodePerUserLimit"},
    {"MinCpu", "MinCpuNotSatisfied"},
};

char *cap_reason(const cap_t *cap, bool of_qos) {
    if (!of_qos && (cap->kind == CAP_USER_JOBS || cap->kind == CAP_USER_SUBMITTED)) {
        return text_copy(cap->kind == CAP_USER_JOBS ? "AssocMaxJobsLimit" : "AssocMaxSubmitJobLimit");
    }
    const cap_rule_t *rule = &rules[cap->kind];
    const char *resource = cap_counts_tres(cap->kind) ? resource_word(cap->tres, of_qos) : "";
    AUTO_FREE char *stem = text_format("%s%s%s", rule->before, resource, rule->after);
    for (size_t row = 0; row < COUNT_OF(irregular_reasons); row++) {
        if (text_equal(stem, irregular_reasons[row][0])) {
            text_set(&stem, irregular_reasons[row][1]);
        }
    }
    return text_format("%s%s", rule->scope == SCOPE_ACCOUNT ? "" : of_qos ? "QOS" : "Assoc", stem);
}

char *cap_format(const cap_t *cap, int64_t value) {
    if (cap_measure(cap->kind) == MEASURE_WALL) {
        return duration_format_full(duration_minutes_to_seconds(value));
    }
    AUTO_FREE char *number =
        text_equal(cap->tres, TRES_MEMORY) ? size_format_mb(value) : text_format("%" PRId64, value);
    return cap_counts_tres(cap->kind) ? text_format("%s=%s", cap->tres, number) : TAKE(number);
}
