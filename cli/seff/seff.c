// seff
#include "cli/commands.h"
#include "cli/history/fetch.h"
#include "cli/history/ids.h"
#include "cli/seff/sheet.h"
#include "common/command/complain.h"
#include "common/command/options.h"

#define PROGRAM "seff"

enum { EXIT_NOT_FOUND = 2 };

static const option_t options[] = {{'h', NULL, NULL, NULL, .apply = option_set_flag}};

static const command_line_t command_line = {
    .program = PROGRAM,
    .operands = "JOB...",
    .summary = "Shows how much of its CPUs and memory a job has used. A task of an array is named as 7_3.",
    .options = options,
    .option_count = COUNT_OF(options),
};

// As in Slurm, an array's bare id means the one task that bears it.
static bool is_meant(const named_id_t *ids, const entry_t *job) {
    EACH(id, ids) {
        if (id->tasks.runs ? named_id_has_job(id, job) : id->id == job->row->job.id) {
            return true;
        }
    }
    return false;
}

static int show(const named_id_t *ids) {
    AUTO_CLIENT *client = client_new(NULL);
    AUTO_RECORD(history_query) query = {.filter.ids = named_ids_of_jobs(ids)};
    AUTO_RECORD(history_listing) listing = {0};
    if (!history_fetch_whole(client, PROGRAM, &query, &listing)) {
        return EXIT_FAILURE;
    }
    outlook_t outlook = {.cluster = listing.cluster, .now_ms = listing.time_ms};
    bool found = false;
    EACH(row, listing.rows) {
        entry_t job = {&outlook, row, NULL};
        if (is_meant(ids, &job)) {
            fputs(found ? "\n" : "", stdout);
            efficiency_print(&job, stdout);
            found = true;
        }
    }
    fputs(found ? "" : "Job not found.\n", stderr);
    return found ? EXIT_SUCCESS : EXIT_NOT_FOUND;
}

int seff_main(int argc, char **argv) {
    bool wants_help = false;
    AUTO(named_ids_free) named_id_t *ids = NULL;
    AUTO_FREE char *error = NULL;
    for (int next = options_parse_or_exit(&command_line, argc, argv, &wants_help); next < argc; next++) {
        if (!named_ids_add(&ids, argv[next], &error)) {
            complain(PROGRAM, "%s", error);
            return EXIT_FAILURE;
        }
    }
    if (wants_help || !ids) {
        options_print_help(&command_line, wants_help ? stdout : stderr);
        return wants_help ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    return show(ids);
}
