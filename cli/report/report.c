// jitney report
#include "cli/commands.h"
#include "cli/history/fetch.h"
#include "cli/history/filter.h"
#include "cli/report/print.h"
#include "common/command/complain.h"
#include "common/host/clock.h"
#include "common/notation/timestamp.h"
#include "common/protocol/job_facts.h"

#define PROGRAM "jitney report"
#define USUAL_START "now-30days"

typedef struct {
    choice_t choice;
    totals_t totals;
    report_printer_t *print;
} report_options_t;

static void report_options_clear(report_options_t *options) {
    choice_clear(&options->choice);
    totals_clear(&options->totals);
}

static bool add_groupings(void *target, const option_t *option, const char *value, char **error) {
    return groupings_add(&((report_options_t *)target)->totals.groupings, value, error);
}

static bool set_form(void *target, const option_t *option, const char *value, char **error) {
    report_options_t *options = target;
    report_printer_t *earlier = options->print;
    options->print = text_equal(option->name, "json") ? report_print_json : report_print_csv;
    return earlier == report_print_table || earlier == options->print || fail(error, "choose one of --json and --csv");
}

#define NAMES(member) option_add_texts, FILTER_AT(member)

static const option_t rows[] = {
    {'b', "by", "KEYS", "a line for each user (the default), group, account, partition, qos or name; or several",
     .apply = add_groupings},
    {'S', "starttime", "TIME", "start of the period; by default " USUAL_START, .apply = filter_set_start},
    {'S', "since", "TIME", NULL, .apply = filter_set_start},
    {'E', "endtime", "TIME", "end of the period; by default now", .apply = filter_set_end},
    {'E', "until", "TIME", NULL, .apply = filter_set_end},
    {'u', "user", "USERS", "only jobs of these users", .apply = filter_add_users},
    {'g', "group", "GROUPS", "only jobs of these groups", .apply = filter_add_groups},
    {'A', "accounts", "NAMES", "only jobs of these accounts", NAMES(accounts)},
    {'r', "partition", "NAMES", "only jobs in these partitions", NAMES(partitions)},
    {'q', "qos", "NAMES", "only jobs with these qualities of service", NAMES(qos)},
    {0, "name", "NAMES", "only jobs of these names", NAMES(names)},
    {0, "json", NULL, "print JSON", .apply = set_form},
    {0, "csv", NULL, "print CSV, in which names stay text for a spreadsheet", .apply = set_form},
    {'n', "noheader", NULL, "leave out the heading and the total", option_set_flag,
     .offset = offsetof(report_options_t, choice.style.no_heading)},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .summary = "Adds up the CPU and GPU hours, the waits and the efficiency of the jobs that ran during a period.",
    .options = rows,
    .option_count = COUNT_OF(rows),
};

int report_main(int argc, char **argv) {
    AUTO(report_options_clear) report_options_t options = {.print = report_print_table};
    history_filter_t *filter = &options.choice.filter;
    int64_t now_ms = clock_wall_ms();
    timestamp_parse_past(USUAL_START, now_ms, &filter->since_ms);
    options_parse_or_exit(&command_line, argc, argv, &options);
    AUTO_FREE char *error = NULL;
    if (!groupings_add(&options.totals.groupings, options.totals.groupings ? "" : "user", &error) ||
        !filter_check_period(filter, now_ms, &error)) {
        complain(PROGRAM, "%s", error);
        return EXIT_FAILURE;
    }
    // Unlike sacct's, this period leaves out its last second, so that one month's report ends where the next begins.
    filter->until_ms -= filter->until_ms % MS_PER_S;
    filter->since_ms = filter->at_present ? now_ms : filter->since_ms;
    filter->every_attempt = true;
    arrput(filter->states, text_copy(job_state_name(JOB_RUNNING)));

    AUTO_CLIENT *client = client_new(NULL);
    AUTO_TEXTS char **fields = totals_needs();
    outlook_t period = {.since_ms = filter->since_ms, .until_ms = filter->until_ms};
    if (!history_fetch(client, PROGRAM, &(history_query_t){.filter = *filter, .for_totals = true, .fields = fields},
                       period, totals_add, &options.totals)) {
        return EXIT_FAILURE;
    }
    usage_report_t report = {&options.totals, period.since_ms, period.until_ms ? period.until_ms : now_ms,
                             options.choice.style.no_heading};
    options.print(&report, stdout);
    return EXIT_SUCCESS;
}
