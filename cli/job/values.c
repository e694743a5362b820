#include "cli/job/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "common/host/clock.h"
#include "common/limits.h"
#include "common/notation/signal_name.h"
#include "common/notation/size.h"
#include "common/notation/timestamp.h"

enum { DEFAULT_NICE = 100, MAX_NICE = INT32_MAX - 2, DEFAULT_WARNING_LEAD_S = 60 };
#define TOP_PRIORITY (UINT32_MAX - 2)

static bool is_word(const char *value, const char *word) {
    return strcasecmp(text_or(value, ""), word) == 0;
}

bool reject_value(job_options_t *options, const option_t *option, char **error) {
    options->misused = true;
    return fail(error, "Invalid --%s specification", option->name);
}

bool set_memory(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    memory_option_t *memory = OPTION_MEMBER(memory_option_t, target, option);
    memory->source = MAX(memory->source, options->reading);
    return size_parse_mb(value, &memory->mb) || reject_value(options, option, error);
}

bool set_size(void *target, const option_t *option, const char *value, char **error) {
    return size_parse_mb(value, OPTION_MEMBER(int64_t, target, option)) || reject_value(target, option, error);
}

bool set_time_limit(void *target, const option_t *option, const char *value, char **error) {
    int64_t minutes = 0;
    if (!duration_parse_minutes(value, &minutes)) {
        return reject_value(target, option, error);
    }
    *OPTION_MEMBER(int64_t, target, option) = minutes ? minutes : UNLIMITED;
    return true;
}

bool set_timestamp(void *target, const option_t *option, const char *value, char **error) {
    return timestamp_parse(value, clock_wall_ms(), OPTION_MEMBER(int64_t, target, option)) ||
           reject_value(target, option, error);
}

bool set_yes_or_no(void *target, const option_t *option, const char *value, char **error) {
    preference_t *preference = OPTION_MEMBER(preference_t, target, option);
    return (preference_parse(value, preference) && *preference != PREFER_DEFAULT) ||
           reject_value(target, option, error);
}

bool set_file_pattern(void *target, const option_t *option, const char *value, char **error) {
    return option_set_text(target, option, is_word(value, "none") ? "/dev/null" : value, error);
}

// A count, perhaps of thousands (k) or millions (m) in powers of two.
static bool parse_node_count(const char *text, int64_t *count) {
    char *suffix = NULL;
    int64_t number = strtoll(text, &suffix, 10);
    int64_t unit = is_word(suffix, "k") ? KIB : is_word(suffix, "m") ? MIB : 1;
    if (!isdigit((unsigned char)*text) || (*suffix && unit == 1) || number > INT32_MAX / unit) {
        return false;
    }
    *count = number * unit;
    return true;
}

bool set_node_counts(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    job_request_t *request = &options->request;
    const char *dash = strchr(value, '-');
    AUTO_FREE char *least = dash == value ? text_copy("1") : text_copy_part(value, strcspn(value, "-"));
    if (!parse_node_count(least, &request->min_nodes) ||
        !parse_node_count(dash ? dash + 1 : value, &request->max_nodes)) {
        options->misused = true;
        return fail(error, "\"%s\" is not a valid node count", value);
    }
    if (request->max_nodes < request->min_nodes) {
        options->misused = true;
        return fail(error, "Maximum node count %" PRId64 " is less than minimum node count %" PRId64,
                    request->max_nodes, request->min_nodes);
    }
    request->min_nodes = request->max_nodes ? MAX(request->min_nodes, 1) : 0;
    return true;
}

bool set_exclusive(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    if (is_word(value, "user") || is_word(value, "mcs")) {
        return fail(error, "--exclusive=%s is not supported by Jitney: plain --exclusive keeps all other jobs off",
                    value);
    }
    options->request.exclusive = !value || is_word(value, "exclusive");
    options->request.oversubscribe = is_word(value, "oversubscribe");
    return options->request.exclusive || options->request.oversubscribe || reject_value(options, option, error);
}

bool set_oversubscribe(void *target, const option_t *option, const char *value, char **error) {
    return set_exclusive(target, option, "oversubscribe", error);
}

bool set_nice(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    options->request.nice = DEFAULT_NICE;
    return text_is_empty(value) || text_to_integer(value, -MAX_NICE, MAX_NICE, &options->request.nice) ||
           reject_value(options, option, error);
}

bool set_priority(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    options->request.priority = TOP_PRIORITY;
    if (!is_word(value, "top") && !text_to_integer(value, 0, TOP_PRIORITY, &options->request.priority)) {
        return reject_value(options, option, error);
    }
    options->hold |= options->request.priority == 0;
    return true;
}

bool set_open_mode(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    int initial = tolower((unsigned char)*value); // Slurm reads no further
    options->request.append = initial == 'a' ? PREFER_YES : PREFER_NO;
    return initial == 'a' || initial == 't' || reject_value(options, option, error);
}

bool set_propagate(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    text_set(&options->propagate, text_or(value, "ALL"));
    return true;
}

// [R][B]:SIGNAL[@SECONDS]. R is accepted: no job overlaps a reservation.
bool set_warning_signal(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    job_request_t *request = &options->request;
    size_t flag_count = value[strspn(value, "RrBb")] == ':' ? strspn(value, "RrBb") : 0;
    request->warning_to_batch = strcspn(value, "Bb") < flag_count;
    value += flag_count ? flag_count + 1 : 0;

    AUTO_FREE char *name = text_copy_part(value, strcspn(value, "@"));
    const char *lead = strchr(value, '@');
    request->warning_lead_s = DEFAULT_WARNING_LEAD_S;
    int signal = 0;
    if (!signal_parse(name, &signal) ||
        (lead && !text_to_integer(text_or(lead + 1, "0"), 0, UINT16_MAX, &request->warning_lead_s))) {
        return reject_value(options, option, error);
    }
    request->warning_signal = signal;
    return true;
}

bool set_no_kill(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    options->request.no_kill = !value || is_word(value, "set");
    return options->request.no_kill || is_word(value, "off") || is_word(value, "no") ||
           reject_value(options, option, error);
}

bool accept_empty(void *target, const option_t *option, const char *value, char **error) {
    return text_is_empty(value);
}

bool accept_none(void *target, const option_t *option, const char *value, char **error) {
    AUTO_TEXTS char **items = text_split(value, ",");
    EACH(item, items) {
        const char *colon = strrchr(*item, ':');
        if (!is_word(*item, "none") && !text_equal(colon ? colon + 1 : *item, "0")) {
            return false;
        }
    }
    return true;
}
