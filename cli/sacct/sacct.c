// sacct: asks for the history, and prints it.
#include <inttypes.h>
#include <unistd.h>

#include "cli/clusters.h"
#include "cli/commands.h"
#include "cli/history/columns.h"
#include "cli/history/fetch.h"
#include "cli/history/spool.h"
#include "cli/sacct/json.h"
#include "cli/sacct/options.h"
#include "cli/show/job.h"
#include "cli/show/time.h"
#include "common/command/complain.h"
#include "common/host/clock.h"
#include "common/protocol/job_facts.h"

#define PROGRAM "sacct"
#define PUBLIC_FIELDS "job state reason priority node_list requested allocated steps"
#define RULE "--------------------------------------------------------------------------------"

typedef struct {
    sacct_options_t options;
    layout_t layout;
    bool names_steps; // so that not every line of a listed job is wanted
    spool_t spool;
    document_t document;
    bool lacks_contents;
} sacct_t;

static void sacct_clear(sacct_t *sacct) {
    sacct_options_clear(&sacct->options);
    layout_clear(&sacct->layout);
    spool_clear(&sacct->spool);
}

static void print_line(sacct_t *sacct, const entry_t *entry) {
    const sacct_options_t *options = &sacct->options;
    if (!sacct->names_steps || named_ids_cover(options->ids, entry)) {
        ruled_print_row(&sacct->layout, &options->choice.style, entry, sacct->spool.stream);
        spool_spill(&sacct->spool);
    }
}

static void print_each_task(sacct_t *sacct, const entry_t *range) {
    AUTO_INDEX_SET tasks = index_set_of(range->row->job.array.tasks);
    history_row_t row = *range->row;
    EACH(run, tasks.runs) {
        for (int64_t task = run->first; task <= run->last; task += run->step) {
            AUTO_FREE char *index = text_format("%" PRId64, task);
            row.job.array.tasks = index;
            print_line(sacct, &(entry_t){range->outlook, &row, NULL});
        }
    }
}

static void print_lines(void *context, const entry_t *job) {
    sacct_t *sacct = context;
    if (sacct->options.unfolds_arrays && show_is_task_range(&job->row->job.array)) {
        print_each_task(sacct, job);
        return;
    }
    print_line(sacct, job);
    const outlook_t *outlook = job->outlook;
    EACH(step, job->row->steps) {
        bool before = step->end_time_ms && step->end_time_ms < outlook->since_ms;
        bool after = outlook->until_ms && step->start_time_ms > outlook->until_ms;
        if (!before && !after) {
            print_line(sacct, &(entry_t){outlook, job->row, step});
        }
    }
}

static void print_contents(void *context, const entry_t *job) {
    sacct_t *sacct = context;
    const history_row_t *row = job->row;
    FILE *stream = sacct->spool.stream;
    AUTO_FREE char *id = entry_id(job);
    if (sacct->options.prints_scripts) {
        fprintf(stream, "Batch Script for %s\n" RULE "\n", id);
        fwrite(row->script.size ? row->script.data : "NONE\n", 1, row->script.size ? row->script.size : 5, stream);
        sacct->lacks_contents |= !row->script.size;
    } else {
        fprintf(stream, "Environment used for %s (must be batch to display)\n" RULE "\n", id);
        AUTO_FREE char *lines = texts_join(row->environment, "\n");
        fprintf(stream, "%s\n", text_or(lines, "NONE"));
        sacct->lacks_contents |= !row->environment;
    }
    putc('\n', stream);
    spool_spill(&sacct->spool);
}

static void print_json(void *context, const entry_t *job) {
    sacct_t *sacct = context;
    history_document_add(&sacct->document, job);
    spool_spill(&sacct->spool);
}

static void drop_steps(char ***fields) {
    for (ptrdiff_t index = arrlen(*fields) - 1; index >= 0; index--) {
        if (text_starts_with((*fields)[index], "steps")) {
            free((*fields)[index]);
            arrdel(*fields, index);
        }
    }
}

static bool fetch(sacct_t *sacct, client_t *client, char **fields, entry_handler_t *handle) {
    const sacct_options_t *options = &sacct->options;
    if (options->allocations_only) {
        drop_steps(&fields);
    }
    history_query_t query = {.filter = options->choice.filter, .fields = fields};
    bool good = history_fetch(client, PROGRAM, &query, options->outlook, handle, sacct);
    texts_free(&fields);
    return good;
}

static bool list(sacct_t *sacct, client_t *client) {
    const sacct_options_t *options = &sacct->options;
    if (options->prints_scripts || options->prints_environments) {
        const char *fields = options->prints_scripts ? "job.id job.array script" : "job.id job.array environment";
        return fetch(sacct, client, text_split(fields, " "), print_contents);
    }
    if (options->as_json) {
        sacct->document = history_document_begin(sacct->spool.stream);
        bool good = fetch(sacct, client, text_split(PUBLIC_FIELDS, " "), print_json);
        document_end(&sacct->document);
        return good;
    }
    ruled_print_heading(&sacct->layout, &options->choice.style, sacct->spool.stream);
    char **fields = history_layout_needs(&sacct->layout);
    column_add_needs(&fields, options->truncates ? ENTRY_TIME_NEEDS : "");
    return fetch(sacct, client, fields, print_lines);
}

static void tell_period(const history_filter_t *filter) {
    AUTO_FREE char *start = filter->at_present ? text_copy("now") : show_time(filter->since_ms, "Epoch 0");
    AUTO_FREE char *end = show_time(filter->until_ms, "now");
    fprintf(stderr, PROGRAM ": Jobs %s in the time window from %s to %s\n",
            filter->states ? "in the given states" : "Eligible", start, end);
}

static bool run(sacct_t *sacct, int argc, char **argv, char **error) {
    const sacct_options_t *options = &sacct->options;
    if (!sacct_options_read(&sacct->options, argc, argv, clock_wall_ms(), error) ||
        !history_add_columns(&sacct->layout, options->format, error)) {
        return false;
    }
    if (options->lists_fields) {
        ruled_list_columns(&history_columns, stdout);
        return true;
    }
    if (options->verbose) {
        tell_period(&options->choice.filter);
    }
    EACH(id, options->ids) {
        sacct->names_steps |= id->has_step && !options->allocations_only;
    }
    AUTO_CLIENT *client = client_new(NULL);
    bool checks_cluster = options->clusters && !text_equal(options->clusters, "-1");
    AUTO_FREE char *cluster = checks_cluster ? clusters_resolve(client, PROGRAM, options->clusters) : NULL;
    return (cluster || !checks_cluster) && list(sacct, client) && spool_pour(&sacct->spool, stdout, error);
}

int sacct_main(int argc, char **argv) {
    AUTO(sacct_clear) sacct_t sacct = {0};
    spool_open(&sacct.spool);
    AUTO_FREE char *error = NULL;
    bool good = run(&sacct, argc, argv, &error);
    if (error) {
        complain(PROGRAM, "%s", error);
    }
    if (sacct.lacks_contents && isatty(STDERR_FILENO)) {
        fputs(PROGRAM ": only its owner and administrators see a job's script and environment; they outlast "
                      "MinJobAge if AccountingStoreFlags has job_script and job_env\n",
              stderr);
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
