#include "cli/history/filter.h"

#include <grp.h>
#include <pwd.h>
#include <string.h>

#include "cli/job/words.h"
#include "common/host/clock.h"
#include "common/notation/timestamp.h"
#include "common/protocol/job_facts.h"

static bool find_user(const char *name, int64_t *id) {
    const struct passwd *user = getpwnam(name);
    *id = user ? user->pw_uid : 0;
    return user;
}

static bool find_group(const char *name, int64_t *id) {
    const struct group *group = getgrnam(name);
    *id = group ? group->gr_gid : 0;
    return group;
}

// A number need not be known here: its owner may have left.
static bool add_ids(int64_t **ids, const char *list, bool (*find)(const char *, int64_t *), const char *noun,
                    char **error) {
    AUTO_TEXTS char **names = text_split(list, ",");
    EACH(name, names) {
        int64_t id = 0;
        if (!(find && find(*name, &id)) && !text_to_integer(*name, 0, UINT32_MAX, &id)) {
            return fail(error, "Invalid %s id: %s", noun, *name);
        }
        arrput(*ids, id);
    }
    return true;
}

bool filter_add_users(void *target, const option_t *option, const char *value, char **error) {
    choice_t *choice = target;
    choice->all_users |= text_equal(value, "-1");
    return text_equal(value, "-1") || add_ids(&choice->filter.uids, value, find_user, "user", error);
}

bool filter_add_groups(void *target, const option_t *option, const char *value, char **error) {
    return add_ids(&((choice_t *)target)->filter.gids, value, find_group, "group", error);
}

bool filter_add_numbers(void *target, const option_t *option, const char *value, char **error) {
    return add_ids(OPTION_MEMBER(int64_t *, target, option), value, NULL, option->name, error);
}

bool filter_add_states(void *target, const option_t *option, const char *value, char **error) {
    AUTO_TEXTS char **words = text_split(value, ",");
    EACH(word, words) {
        if (!job_state_named(*word)) {
            return fail(error, "unrecognized job state value '%s'", *word);
        }
        arrput(((choice_t *)target)->filter.states, text_copy(job_state_named(*word)));
    }
    return true;
}

bool filter_set_range(void *target, const option_t *option, const char *value, char **error) {
    count_range_t *range = OPTION_MEMBER(count_range_t, target, option);
    AUTO_FREE char *least = text_copy_part(value, strcspn(value, "-"));
    const char *most = value[strlen(least)] ? value + strlen(least) + 1 : least;
    return (amount_parse_count(least, &range->least) && amount_parse_count(most, &range->most) &&
            range->most >= MAX(range->least, 1)) ||
           fail(error, "Invalid numeric value \"%s\" for --%s: expected COUNT or LEAST-MOST", value, option->name);
}

bool filter_set_minutes(void *target, const option_t *option, const char *value, char **error) {
    int64_t *minutes = OPTION_MEMBER(int64_t, target, option);
    if (!duration_parse_minutes(value, minutes)) {
        return fail(error, "Invalid time limit for --%s: %s", option->name, value);
    }
    *minutes = *minutes == UNLIMITED ? INT64_MAX : *minutes;
    return true;
}

// The present is left to the head, whose clock may differ.
static bool read_time(const char *value, int64_t *time_ms, char **error) {
    *time_ms = 0;
    return strcasecmp(value, "now") == 0 || timestamp_parse_past(value, clock_wall_ms(), time_ms) ||
           fail(error, "Invalid time specification: %s", value);
}

bool filter_set_start(void *target, const option_t *option, const char *value, char **error) {
    history_filter_t *filter = &((choice_t *)target)->filter;
    bool good = read_time(value, &filter->since_ms, error);
    filter->at_present = !filter->since_ms;
    return good;
}

// The period takes in the whole of its last second.
bool filter_set_end(void *target, const option_t *option, const char *value, char **error) {
    choice_t *choice = target;
    choice->has_end = true;
    bool good = read_time(value, &choice->filter.until_ms, error);
    choice->filter.until_ms += choice->filter.until_ms ? MS_PER_S - 1 : 0;
    return good;
}

bool filter_check_period(const history_filter_t *filter, int64_t now_ms, char **error) {
    int64_t since_ms = filter->at_present ? now_ms : filter->since_ms;
    if (!filter->until_ms || since_ms <= filter->until_ms) {
        return true;
    }
    AUTO_FREE char *start = timestamp_format(since_ms, NULL, now_ms);
    AUTO_FREE char *end = timestamp_format(filter->until_ms, NULL, now_ms);
    return fail(error, "Start time (%s) requested is after end time (%s).", start, end);
}

void choice_clear(choice_t *choice) {
    history_filter_clear(&choice->filter);
    free(TAKE(choice->style.delimiter));
}
