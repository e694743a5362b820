// jitney watch: a line for each change in the cluster, until the cluster is stopped.
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cli/watch/filter.h"
#include "cli/watch/line.h"
#include "cli/watch/reach.h"
#include "common/bus/subscription.h"
#include "common/command/complain.h"
#include "common/command/options.h"

#define PROGRAM "jitney watch"

typedef struct {
    reach_t reach;
    replay_request_t place;
    event_filter_t filter;
    bool snapshot;
    bool json;
} watch_options_t;

static void watch_options_clear(watch_options_t *options) {
    reach_clear(&options->reach);
    replay_request_clear(&options->place);
    event_filter_clear(&options->filter);
}

static bool set_since(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(value, 0, INT64_MAX - 1, &((watch_options_t *)target)->place.after) ||
           fail(error, "--since needs the number of an event, or 0, and not '%s'", value);
}

static bool add_topics(void *target, const option_t *option, const char *value, char **error) {
    option_add_texts(target, option, value, error);
    return topics_check(((watch_options_t *)target)->place.topics, error);
}

static bool add_jobs(void *target, const option_t *option, const char *value, char **error) {
    job_name_t **jobs = &((watch_options_t *)target)->filter.jobs;
    return job_names_parse(value, jobs, error) && (*jobs || fail(error, "--job needs a job's id"));
}

static bool add_users(void *target, const option_t *option, const char *value, char **error) {
    return event_filter_add_users(&((watch_options_t *)target)->filter, value, error);
}

#define AT(member) .offset = offsetof(watch_options_t, member)

static const option_t option_rows[] = {
    {0, "json", NULL, "print an object a line, with the whole record", option_set_flag, AT(json)},
    {0, "since", "SEQ", "start after the event with this number; 0 is the beginning", .apply = set_since},
    {0, "stream", "ID", "fail unless that number is of this stream", option_set_text, AT(place.stream)},
    {0, "snapshot", NULL, "start with every record as it stands", option_set_flag, AT(snapshot)},
    {0, "topic", "TOPICS", "only those that begin so, such as job.ended,node", add_topics, AT(place.topics)},
    {'j', "job", "IDS", "only these jobs, arrays or tasks, and their steps: 7,8_3", .apply = add_jobs},
    {'u', "user", "USERS", "only the jobs and steps of these users", .apply = add_users},
    {'p', "partition", "NAMES", "only these partitions, with their jobs and steps", option_add_texts,
     AT(filter.partitions)},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .summary = "Print a line for each change to a job, step, node, partition or reservation, as it happens.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
    .shared = &reach_options,
};

static bool print_event(const event_t *event, const watch_options_t *options) {
    AUTO_FREE char *error = NULL;
    AUTO(event_body_clear) event_body_t body = {0};
    if (!event_body_read(event, &body, &error)) {
        complain(PROGRAM, "cannot read event %" PRId64 ": %s", event->header.sequence, error);
        return false;
    }
    if (!event_filter_passes(&options->filter, &body)) {
        return true;
    }
    AUTO_FREE char *line = options->json ? event_line_json(event, &body) : event_line_readable(event, &body);
    if (puts(line) == EOF || fflush(stdout) != 0) {
        complain(PROGRAM, "cannot write the output: %s", strerror(errno));
        return false;
    }
    return true;
}

// So that `jitney watch | head` need not wait for one more event.
static bool reader_has_gone(void) {
    return poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) > 0;
}

static void follow(client_t *client, const watch_options_t *options) {
    enum { LOOK_AT_READER_MS = 500 };
    AUTO_SUBSCRIPTION *subscription = subscription_resume(client, &options->place);
    AUTO_RECORD(event) event = {0};
    AUTO_RECORD(problem) problem = {0};
    while (!problem_is_set(&problem)) {
        bool has_event = subscription_next_within(subscription, LOOK_AT_READER_MS, &event, &problem);
        if (has_event ? !print_event(&event, options) : reader_has_gone()) {
            return;
        }
    }
    complain(PROGRAM, "%s", problem_cause(&problem));
}

int main(int argc, char **argv) {
    AUTO(watch_options_clear) watch_options_t options = {.place.after = FROM_NOW};
    options_parse_or_exit(&command_line, argc, argv, &options);
    if (options.snapshot && (options.place.after != FROM_NOW || options.place.stream)) {
        complain(PROGRAM, "--snapshot is a place to start from, and so does not go with --since or --stream");
        return EXIT_FAILURE;
    }
    options.place.after = options.snapshot ? FROM_SNAPSHOT : options.place.after;
    AUTO_FREE char *error = NULL;
    AUTO_CLIENT *client = reach_cluster(&options.reach, &error);
    if (client) {
        follow(client, &options);
    } else {
        complain(PROGRAM, "%s", error);
    }
    return EXIT_FAILURE;
}
