#include "cli/scontrol/job_keys.h"

#include <string.h>

#include "cli/job/mail.h"
#include "cli/job/values.h"
#include "cli/scontrol/change.h"
#include "common/host/clock.h"
#include "common/notation/size.h"
#include "common/notation/timestamp.h"

#define DEFAULT_NICE "100"

// False if the value is bad.
typedef bool value_reader_t(job_update_t *update, const char *field, const char *value);

typedef struct {
    keyword_t keyword;
    value_reader_t *read; // NULL for one of Slurm's that Jitney lacks
    const char *field;    // of the update's `values` or, failing that, of the update itself
} job_key_t;

// Names the field as one to apply, and returns its place.
static void *change_field(job_update_t *update, const char *name) {
    if (!texts_contain(update->fields, name)) {
        arrput(update->fields, text_copy(name));
    }
    const field_t *field = record_find_field(job_request_type(), name, strlen(name));
    return field ? field_value(field, &update->values, 0)
                 : field_value(record_find_field(job_update_type(), name, strlen(name)), update, 0);
}

static bool read_text(job_update_t *update, const char *field, const char *value) {
    text_set(change_field(update, field), value);
    return true;
}

static bool read_count(job_update_t *update, const char *field, const char *value) {
    return text_to_integer(value, 1, INT32_MAX, change_field(update, field));
}

static bool read_unsigned(job_update_t *update, const char *field, const char *value) {
    return text_to_integer(value, 0, UINT32_MAX, change_field(update, field));
}

static bool read_nice(job_update_t *update, const char *field, const char *value) {
    return text_to_integer(text_or(value, DEFAULT_NICE), -INT32_MAX, INT32_MAX, change_field(update, field));
}

static bool read_size(job_update_t *update, const char *field, const char *value) {
    return size_parse_mb(value, change_field(update, field));
}

// Each way of asking for memory replaces the others, and 0 asks for all of it.
static bool read_memory(job_update_t *update, const char *field, const char *value) {
    *(int64_t *)change_field(update, "memory_mb") = 0;
    *(int64_t *)change_field(update, "memory_per_cpu_mb") = 0;
    bool good = read_size(update, field, value);
    *(bool *)change_field(update, "all_memory") = !update->values.memory_mb && !update->values.memory_per_cpu_mb;
    return good;
}

// Reads the value as sbatch would, into `options`.
static bool read_as_option(option_handler_t *handler, const char *value, job_options_t *options) {
    AUTO_FREE char *error = NULL;
    return handler(options, &(option_t){.name = ""}, value, &error) && arrlen(options->warnings) == 0;
}

static bool read_nodes(job_update_t *update, const char *field, const char *value) {
    AUTO_RECORD(job_options) options = {0};
    bool good = read_as_option(set_node_counts, value, &options);
    *(int64_t *)change_field(update, "min_nodes") = options.request.min_nodes;
    *(int64_t *)change_field(update, "max_nodes") = options.request.max_nodes;
    return good && options.request.max_nodes;
}

static bool read_minutes(job_update_t *update, const char *field, const char *value) {
    return duration_parse_minutes(value, change_field(update, field));
}

// +30 and -30 move the limit; 0 lifts it, as it does for sbatch.
static bool read_time_limit(job_update_t *update, const char *field, const char *value) {
    int direction = (*value == '+') - (*value == '-');
    int64_t minutes = 0;
    if (!duration_parse_minutes(value + abs(direction), &minutes)) {
        return false;
    }
    if (direction) {
        update->time_limit_change_minutes += direction * minutes;
        return minutes != UNLIMITED;
    }
    *(int64_t *)change_field(update, field) = minutes ? minutes : UNLIMITED;
    return true;
}

static bool read_time(job_update_t *update, const char *field, const char *value) {
    return timestamp_parse(value, clock_wall_ms(), change_field(update, field));
}

static bool read_end_time(job_update_t *update, const char *field, const char *value) {
    return timestamp_parse(value, clock_wall_ms(), &update->end_time_ms);
}

static bool parse_flag(const char *value, bool *flag) {
    static const keyword_t yes[] = {{"YES", 1}, {"1", 1}};
    static const keyword_t no[] = {{"NO", 1}, {"0", 1}};
    *flag = FIND_KEYWORD(yes, value);
    return *flag || FIND_KEYWORD(no, value);
}

static bool read_flag(job_update_t *update, const char *field, const char *value) {
    return parse_flag(value, change_field(update, field));
}

static bool read_gres(job_update_t *update, const char *field, const char *value) {
    return read_text(update, field, strcasecmp(value, "none") == 0 ? NULL : value);
}

static bool read_preference(job_update_t *update, const char *field, const char *value) {
    bool wanted = false;
    bool good = parse_flag(value, &wanted);
    *(preference_t *)change_field(update, field) = wanted ? PREFER_YES : PREFER_NO;
    return good;
}

// NO is what show job prints for a job that has its nodes to itself.
static bool read_sharing(job_update_t *update, const char *field, const char *value) {
    bool good = parse_flag(value, change_field(update, "oversubscribe"));
    *(bool *)change_field(update, "exclusive") = !update->values.oversubscribe;
    return good;
}

static bool read_mail_types(job_update_t *update, const char *field, const char *value) {
    AUTO_RECORD(job_options) options = {0};
    return read_as_option(add_mail_types, value, &options) && read_text(update, field, options.request.mail_types);
}

static const job_key_t keys[] = {
    {{"Account", 1}, read_text, "account"},
    {{"AdminComment", 6}, read_text, "admin_comment"},
    {{"ArrayTaskThrottle", 10}, read_unsigned, "array_throttle"},
    {{"Comment", 3}, read_text, "comment"},
    {{"Contiguous", 3}, read_flag, "contiguous"},
    {{"CPUsPerTask", 9}, read_count, "cpus_per_task"},
    {{"Dependency", 1}, read_text, "dependency"},
    {{"Deadline", 3}, read_time, "deadline_ms"},
    {{"EligibleTime", 2}, read_time, "begin_time_ms"},
    {{"EndTime", 2}, read_end_time, NULL},
    {{"ExcNodeList", 3}, read_text, "excluded_nodes"},
    {{"Features", 1}, read_text, "features"},
    {{"Gres", 2}, read_gres, "gres_per_node"},
    {{"JobName", 4}, read_text, "name"},
    {{"Licenses", 1}, read_text, "licenses"},
    {{"MailType", 5}, read_mail_types, "mail_types"},
    {{"MailUser", 5}, read_text, "mail_user"},
    {{"MinCPUsNode", 4}, read_count, "min_cpus_per_node"},
    {{"MinMemoryCPU", 10}, read_memory, "memory_per_cpu_mb"},
    {{"MinMemoryNode", 10}, read_memory, "memory_mb"},
    {{"MinTmpDiskNode", 5}, read_size, "tmp_disk_mb"},
    {{"Name", 2}, read_text, "name"},
    {{"Nice", 2}, read_nice, "nice"},
    {{"NodeList", 8}, read_text, "required_nodes"},
    {{"NumCPUs", 6}, read_count, "cpu_count"},
    {{"NumNodes", 8}, read_nodes, NULL},
    {{"NumTasks", 8}, read_count, "tasks"},
    {{"OverSubscribe", 2}, read_sharing, NULL},
    {{"Partition", 2}, read_text, "partition"},
    {{"Prefer", 3}, read_text, "preferred_features"},
    {{"Priority", 2}, read_unsigned, "priority"},
    {{"QOS", 2}, read_text, "qos"},
    {{"ReqCores", 4}, read_unsigned, "min_cores_per_socket"},
    {{"ReqNodeList", 8}, read_text, "required_nodes"},
    {{"ReqNodes", 8}, read_nodes, NULL},
    {{"ReqProcs", 8}, read_count, "tasks"},
    {{"ReqSockets", 4}, read_unsigned, "min_sockets"},
    {{"ReqThreads", 4}, read_unsigned, "threads_per_core"},
    {{"Requeue", 4}, read_preference, "requeue"},
    {{"Shared", 2}, read_sharing, NULL},
    {{"StartTime", 3}, read_time, "begin_time_ms"},
    {{"StdErr", 6}, read_text, "error_output"},
    {{"StdIn", 5}, read_text, "input"},
    {{"StdOut", 6}, read_text, "output"},
    {{"TasksPerNode", 2}, read_count, "tasks_per_node"},
    {{"TimeLimit", 5}, read_time_limit, "time_limit_minutes"},
    {{"TimeMin", 5}, read_minutes, "time_min_minutes"},
    {{"TresPerJob", 8}, read_gres, "gres_per_job"},
    {{"TresPerNode", 8}, read_gres, "gres_per_node"},
    {{"TresPerSocket", 8}, read_gres, "gres_per_socket"},
    {{"TresPerTask", 8}, read_gres, "gres_per_task"},
    {{"WCKey", 1}, read_text, "wckey"},
    {{"WorkDir", 2}, read_text, "work_dir"},
    NOT_BUILT("BurstBuffer", 1),
    NOT_BUILT("ClusterFeatures", 8),
    NOT_BUILT("Clusters", 8),
    NOT_BUILT("CoreSpec", 4),
    NOT_BUILT("DelayBoot", 5),
    NOT_BUILT("Reboot", 3),
    {{"ReservationName", 3}, read_text, "reservation"},
    NOT_BUILT("ResetAccrueTime", 5),
    NOT_BUILT("SiteFactor", 5),
    NOT_BUILT("Switches", 5),
    NOT_BUILT("ThreadSpec", 4),
    NOT_BUILT("wait-for-switch", 5),
};

bool job_keys_apply(job_update_t *update, const assignment_t *assignment) {
    const job_key_t *key = FIND_KEYWORD(keys, assignment->key);
    if (key && !key->read) {
        return reject_unsupported(key->keyword.name);
    }
    if (!assignment->value && (!key || key->read != read_nice)) {
        return reject_input(assignment);
    }
    if (!key) {
        return reject_unknown_key(assignment);
    }
    if (assignment->sign && key->read != read_time_limit) {
        return reject_sign(assignment);
    }
    AUTO_FREE char *value = text_format("%.1s%s", &assignment->sign, text_or(assignment->value, ""));
    return key->read(update, key->field, value) || reject(ERROR_LEAD "Invalid %s value: %s", key->keyword.name, value);
}
