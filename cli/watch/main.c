// jitney watch: a line for each change in the cluster, until the cluster is stopped.
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "cli/watch/line.h"
#include "cli/watch/reach.h"
#include "common/bus/subscription.h"
#include "common/command/complain.h"
#include "common/command/options.h"

#define PROGRAM "jitney watch"

typedef struct {
    reach_t reach;
    char **topics;
    int64_t after;
    bool json;
} watch_options_t;

static void watch_options_clear(watch_options_t *options) {
    reach_clear(&options->reach);
    texts_free(&options->topics);
}

static bool set_since(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(value, 0, INT64_MAX - 1, &((watch_options_t *)target)->after) ||
           fail(error, "--since needs the number of an event, or 0, and not '%s'", value);
}

static bool add_topics(void *target, const option_t *option, const char *value, char **error) {
    option_add_texts(target, option, value, error);
    return topics_check(((watch_options_t *)target)->topics, error);
}

#define AT(member) .offset = offsetof(watch_options_t, member)

static const option_t option_rows[] = {
    {0, "json", NULL, "print an object a line, with the whole record", option_set_flag, AT(json)},
    {0, "since", "SEQ", "start after the event with this number; 0 is the beginning", .apply = set_since},
    {0, "topic", "TOPICS", "only those that begin so, such as job.ended,node", add_topics, AT(topics)},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .summary = "Print a line for each change to a job, node or partition, as it happens.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
    .shared = &reach_options,
};

static bool print_event(const event_t *event, bool json) {
    AUTO_FREE char *error = NULL;
    AUTO_FREE char *line = json ? event_line_json(event, &error) : event_line_readable(event, &error);
    if (!line) {
        complain(PROGRAM, "cannot read event %" PRId64 ": %s", event->header.sequence, error);
        return false;
    }
    if (puts(line) == EOF || fflush(stdout) != 0) {
        complain(PROGRAM, "cannot write the output: %s", strerror(errno));
        return false;
    }
    return true;
}

static void follow(client_t *client, const watch_options_t *options) {
    AUTO(subscription_destroy) subscription_t *subscription = subscription_new(client, options->topics, options->after);
    AUTO_RECORD(event) event = {0};
    AUTO_RECORD(problem) problem = {0};
    while (subscription_next(subscription, &event, &problem)) {
        if (!print_event(&event, options->json)) {
            return;
        }
    }
    complain(PROGRAM, "%s", problem_cause(&problem));
}

int main(int argc, char **argv) {
    AUTO(watch_options_clear) watch_options_t options = {.after = FROM_NOW};
    options_parse_or_exit(&command_line, argc, argv, &options);
    AUTO_FREE char *error = NULL;
    AUTO_CLIENT *client = reach_cluster(&options.reach, &error);
    if (client) {
        follow(client, &options);
    } else {
        complain(PROGRAM, "%s", error);
    }
    return EXIT_FAILURE;
}
