// sdiag: the controller's statistics. Exporters pick lines out by their labels, so those are Slurm's.
#include "cli/sdiag/sdiag.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "cli/clusters.h"
#include "cli/commands.h"
#include "common/command/complain.h"
#include "common/protocol/job_facts.h"

#define PROGRAM "sdiag"
#define RULE "*******************************************************"

typedef int tally_order_t(const void *a, const void *b);

typedef struct {
    bool reset;
    tally_order_t *order;
    char *clusters;
} sdiag_options_t;

static void sdiag_options_clear(sdiag_options_t *options) {
    free(options->clusters);
}

static int64_t mean(int64_t total, int64_t count) {
    return count ? total / count : 0;
}

static int by_id(const void *untyped_a, const void *untyped_b) {
    const request_tally_t *a = untyped_a;
    const request_tally_t *b = untyped_b;
    return COMPARE(a->uid, b->uid) ?: strcmp(text_or(a->name, ""), text_or(b->name, ""));
}

static int by_count(const void *a, const void *b) {
    return COMPARE(((const request_tally_t *)b)->count, ((const request_tally_t *)a)->count) ?: by_id(a, b);
}

static int by_total_time(const void *a, const void *b) {
    return COMPARE(((const request_tally_t *)b)->total_us, ((const request_tally_t *)a)->total_us) ?: by_id(a, b);
}

static int by_mean_time(const void *untyped_a, const void *untyped_b) {
    const request_tally_t *a = untyped_a;
    const request_tally_t *b = untyped_b;
    return COMPARE(mean(b->total_us, b->count), mean(a->total_us, a->count)) ?: by_id(a, b);
}

static bool set_order(void *target, const option_t *option, const char *value, char **error) {
    ((sdiag_options_t *)target)->order = option->letter == 'i'   ? by_id
                                         : option->letter == 't' ? by_total_time
                                                                 : by_mean_time;
    return true;
}

static bool set_reset(void *target, const option_t *option, const char *value, char **error) {
    ((sdiag_options_t *)target)->reset = option->letter == 'r';
    return true;
}

#define AT(member) .offset = offsetof(sdiag_options_t, member)

static const option_t rows[] = {
    {'a', "all", NULL, "print the statistics, as is usual", .apply = set_reset},
    {'r', "reset", NULL, "count anew; for administrators", .apply = set_reset},
    {'i', "sort-by-id", NULL, "order requests by name, and users by uid", .apply = set_order},
    {'t', "sort-by-time", NULL, "order them by the time taken in all", .apply = set_order},
    {'T', "sort-by-time2", NULL, "order them by the mean time taken", .apply = set_order},
    {'M', "cluster", "NAME", "insist on this cluster", option_set_text, AT(clusters), "SLURM_CLUSTERS"},
    {'M', "clusters", "NAME", NULL, option_set_text, AT(clusters)},
};

const command_line_t sdiag_command_line = {
    .program = PROGRAM,
    .summary = "Reports the scheduler's cycles, and the requests by kind and by user, since the controller started.",
    .options = rows,
    .option_count = COUNT_OF(rows),
};

static void print_time(const char *label, int64_t time_ms) {
    time_t seconds = time_ms / MS_PER_S;
    struct tm local;
    char text[sizeof "Wed Sep 30 23:59:59 -2147483648"];
    strftime(text, sizeof text, "%a %b %d %H:%M:%S %Y", localtime_r(&seconds, &local));
    printf("%s%s (%jd)\n", label, text, (intmax_t)seconds);
}

static void print_number(const char *label, int64_t number) {
    printf("%s%" PRId64 "\n", label, number);
}

static void print_jobs(const statistics_t *statistics) {
    const job_tally_t *jobs = &statistics->jobs;
    print_number("\nJobs submitted: ", jobs->submitted);
    print_number("Jobs started:   ", jobs->started);
    print_number("Jobs completed: ", jobs->completed);
    print_number("Jobs canceled:  ", jobs->cancelled);
    print_number("Jobs failed:    ", jobs->failed);
    print_time("\nJob states ts:  ", statistics->time_ms);
    print_number("Jobs pending:   ", statistics->pending_jobs);
    print_number("Jobs running:   ", statistics->running_jobs);
}

// One pass both starts and backfills, so there is no second set of cycles.
static void print_cycles(const statistics_t *statistics) {
    const cycle_tally_t *cycles = &statistics->cycles;
    int64_t minutes = (statistics->time_ms - statistics->since_ms) / MS_PER_MINUTE;
    puts("\nMain schedule statistics (microseconds):");
    print_number("\tLast cycle:   ", cycles->last_us);
    print_number("\tMax cycle:    ", cycles->max_us);
    print_number("\tTotal cycles: ", cycles->count);
    print_number("\tMean cycle:   ", mean(cycles->total_us, cycles->count));
    print_number("\tMean depth cycle:  ", mean(cycles->tried, cycles->count));
    if (minutes > 0) {
        print_number("\tCycles per minute: ", cycles->count / minutes);
    }
    print_number("\tLast queue length: ", statistics->pending_jobs);
    puts("\nBackfilling stats");
    print_number("\tTotal backfilled jobs (since last stats cycle start): ", statistics->jobs.backfilled);
}

static void print_tally(const request_tally_t *tally) {
    printf(" count:%-6" PRId64 " ave_time:%-6" PRId64 " total_time:%" PRId64 "\n", tally->count,
           mean(tally->total_us, tally->count), tally->total_us);
}

static void print_requests(statistics_t *statistics, tally_order_t *order) {
    puts("\nRemote Procedure Call statistics by message type");
    array_sort(statistics->by_verb, order);
    EACH(tally, statistics->by_verb) {
        printf("\t%-40s(%5d)", text_or(tally->name, ""), 0); // where Slurm has the message's number
        print_tally(tally);
    }
    puts("\nRemote Procedure Call statistics by user");
    array_sort(statistics->by_user, order);
    EACH(tally, statistics->by_user) {
        printf("\t%-16s(%8" PRId64 ")", text_or(tally->name, tally->uid == NO_UID ? "monitors" : "nobody"), tally->uid);
        print_tally(tally);
    }
}

static bool report(client_t *client, const sdiag_options_t *options) {
    AUTO_RECORD(statistics) statistics = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_cluster_statistics(client, NULL, &statistics, &problem)) {
        complain_of_problem(PROGRAM, "slurm_get_statistics: ", &problem);
        return false;
    }
    puts(RULE);
    print_time("sdiag output at ", statistics.time_ms);
    print_time("Data since      ", statistics.since_ms);
    puts(RULE);
    print_number("Latest event: ", statistics.last_event);
    print_jobs(&statistics);
    print_cycles(&statistics);
    print_requests(&statistics, options->order);
    return true;
}

static bool reset(client_t *client) {
    AUTO_RECORD(problem) problem = {0};
    if (!client_cluster_recount(client, NULL, NULL, &problem)) {
        complain_of_problem(PROGRAM, "slurm_reset_statistics: ", &problem);
        return false;
    }
    puts("Reset scheduling statistics");
    return true;
}

int sdiag_main(int argc, char **argv) {
    AUTO(sdiag_options_clear) sdiag_options_t options = {.order = by_count};
    AUTO_FREE char *error = NULL;
    if (!options_read_environment(&sdiag_command_line, &options, &error)) {
        complain(PROGRAM, "%s", error);
        return EXIT_FAILURE;
    }
    options_parse_or_exit(&sdiag_command_line, argc, argv, &options);
    AUTO_CLIENT *client = client_new(NULL);
    bool names_cluster = !text_is_empty(options.clusters);
    AUTO_FREE char *cluster = names_cluster ? clusters_resolve(client, PROGRAM, options.clusters) : NULL;
    if (names_cluster && !cluster) {
        return EXIT_FAILURE;
    }
    return (options.reset ? reset(client) : report(client, &options)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
