#include "cli/sstat/sstat.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/history/columns.h"
#include "cli/history/fetch.h"
#include "cli/history/ids.h"
#include "cli/table/ruled.h"
#include "common/command/complain.h"

#define PROGRAM "sstat"

// Those that it has in common with sacct, which has no Pids.
#define USUAL_FORMAT                                                                                                   \
    "JobID,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,MaxPagesNode," \
    "MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,"         \
    "ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,"               \
    "MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,"                 \
    "TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutAve,"          \
    "TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutMin,TRESUsageOutMinNode,"                     \
    "TRESUsageOutMinTask,TRESUsageOutTot"
#define COMMON_FIELDS USUAL_FORMAT ",ConsumedEnergyRaw,ReqCPUFreq"

typedef struct {
    ruled_style_t style;
    named_id_t *ids;
    char *format;
    bool all_steps;
    bool by_node;
    bool lists_fields;
    outlook_t outlook;

    column_t *columns;
    layout_t layout;
    client_t *client;
    bool has_failed;
} sstat_t;

static void sstat_clear(sstat_t *sstat) {
    named_ids_free(&sstat->ids);
    free(sstat->format);
    arrfree(sstat->columns);
    layout_clear(&sstat->layout);
    client_destroy(&sstat->client);
}

static bool add_jobs(void *target, const option_t *option, const char *value, char **error) {
    return named_ids_add(&((sstat_t *)target)->ids, value, error);
}

static bool add_format(void *target, const option_t *option, const char *value, char **error) {
    sstat_t *sstat = target;
    sstat->by_node |= !value;
    text_append(&sstat->format, "%s,", value ? value : "JobID,Nodelist,Pids");
    return true;
}

#define FLAG(member) option_set_flag, .offset = offsetof(sstat_t, member)

static const option_t rows[] = {
    {'j', "jobs", "IDS", "these steps, or the first numbered step of these jobs: 7,8.2,9.batch", .apply = add_jobs},
    {'a', "allsteps", NULL, "every running step of a job, its script too", FLAG(all_steps)},
    {'o', "format", "FIELDS", "the columns: NAME[%[-]WIDTH],...", .apply = add_format},
    {'o', "fields", "FIELDS", NULL, .apply = add_format},
    {'i', "pidformat", NULL, "a line for each node, with the step's processes there", .apply = add_format},
    {'e', "helpformat", NULL, "list the fields", FLAG(lists_fields)},
    {0, "noconvert", NULL, "show sizes as they are counted", FLAG(outlook.keeps_units)},
    {'v', "verbose", NULL, "there is no more to say", .status = OPTION_WITHOUT_EFFECT},
};

const command_line_t sstat_command_line = {
    .program = PROGRAM,
    .operands = "[IDS]",
    .summary = "Shows what running steps have used so far, to their owner and to administrators.",
    .options = rows,
    .option_count = COUNT_OF(rows),
    .shared = &ruled_command_line,
};

typedef struct {
    entry_t entry; // first, for sacct's columns
    char *nodes;
    char *pids;
} line_t;

static cell_t read_nodes(const void *row, const column_t *column) {
    return cell_of_text(((const line_t *)row)->nodes);
}

static cell_t read_pids(const void *row, const column_t *column) {
    return cell_of_text(((const line_t *)row)->pids);
}

static int compare_columns(const void *a, const void *b) {
    return strcasecmp(((const column_t *)a)->names, ((const column_t *)b)->names);
}

static column_set_t gather_columns(column_t **columns) {
    AUTO_TEXTS char **names = text_split(COMMON_FIELDS, ",");
    EACH(name, names) {
        arrput(*columns, *column_find_name(&history_columns, *name, strlen(*name)));
    }
    arrput(*columns, ((column_t){.names = "Nodelist", .heading = "Nodelist", .width = 20, .read = read_nodes}));
    arrput(*columns, ((column_t){.names = "Pids", .heading = "Pids", .width = 20, .read = read_pids}));
    array_sort(*columns, compare_columns);
    return (column_set_t){*columns, arrlenu(*columns), .unknown_name = history_columns.unknown_name};
}

// A part that has ended meanwhile is left out.
static bool measure_part(sstat_t *sstat, const step_t *step, const step_part_t *part, usage_t *usage, char **pids) {
    AUTO_RECORD(live_usage) live = {0};
    AUTO_RECORD(problem) problem = {0};
    usage_query_t query = {step->job_id, step->number, part->share.node};
    if (part->share.released) {
        live.usage = part->usage;
    } else if (!client_step_usage(sstat->client, &query, &live, &problem)) {
        if (problem.code != PROBLEM_JOB_NOT_RUNNING) {
            complain_of_problem(PROGRAM, PROGRAM ": error: ", &problem);
            sstat->has_failed = true;
        }
        return false;
    }
    usage_add(usage, &live.usage);
    EACH(pid, live.pids) {
        text_append(pids, "%s%" PRId64, *pids ? "," : "", *pid);
    }
    return true;
}

// One line, for `only` or else for all of the step's parts.
static void print_line(sstat_t *sstat, const entry_t *entry, const step_part_t *only) {
    step_t measured = *entry->step;
    measured.usage = (usage_t){0};
    AUTO_FREE char *pids = NULL;
    AUTO_FREE char *nodes = only ? text_copy(only->share.node) : step_node_list(&measured);
    bool any = false;
    EACH(part, measured.parts) {
        any |= (!only || part == only) && measure_part(sstat, &measured, part, &measured.usage, &pids);
    }
    if (any) {
        line_t line = {{entry->outlook, entry->row, &measured}, nodes, pids};
        ruled_print_row(&sstat->layout, &sstat->style, &line, stdout);
    }
}

static void print_step(sstat_t *sstat, const entry_t *entry) {
    if (!sstat->by_node) {
        print_line(sstat, entry, NULL);
        return;
    }
    EACH(part, entry->step->parts) {
        print_line(sstat, entry, part);
    }
}

// Returns how many of the job's steps run and are the id's, though without --allsteps one is shown at most.
static int64_t print_steps(sstat_t *sstat, const named_id_t *id, const history_row_t *row) {
    int64_t running = 0;
    bool has_shown = false;
    EACH(step, row->steps) {
        if (step->state != JOB_RUNNING || (id->has_step && step->number != id->step)) {
            continue;
        }
        running++;
        if (id->has_step || sstat->all_steps || (step->number >= 0 && !has_shown)) {
            print_step(sstat, &(entry_t){&sstat->outlook, row, step});
            has_shown = true;
        }
    }
    if (running && !has_shown && isatty(STDERR_FILENO)) {
        fprintf(stderr, PROGRAM ": job %" PRId64 " runs no step of srun; -a shows its script\n", row->job.id);
    }
    return running;
}

// As in Slurm, what does not run is complained of, and is no failure.
static void print_named(sstat_t *sstat, const named_id_t *id, const history_row_t *jobs) {
    bool is_known = false;
    int64_t running = 0;
    EACH(row, jobs) {
        if (named_id_has_job(id, &(entry_t){.row = row})) {
            is_known = true;
            running += print_steps(sstat, id, row);
        }
    }
    if (!running && id->has_step) {
        AUTO_FREE char *step = step_number_text(id->step);
        complain(PROGRAM, "StepId=%" PRId64 ".%s not found running.", id->id, step);
    } else if (!running) {
        complain(PROGRAM, "%s for job %" PRId64, is_known ? "No steps running" : "couldn't get steps", id->id);
    }
}

static bool list(sstat_t *sstat) {
    sstat->client = client_new(NULL);
    AUTO_RECORD(history_query) query = {.filter.ids = named_ids_of_jobs(sstat->ids)};
    AUTO_RECORD(history_listing) listing = {0};
    if (!history_fetch_whole(sstat->client, PROGRAM, &query, &listing)) {
        return false;
    }
    ruled_print_heading(&sstat->layout, &sstat->style, stdout);
    EACH(id, sstat->ids) {
        print_named(sstat, id, listing.rows);
    }
    return !sstat->has_failed;
}

static bool run(sstat_t *sstat, int argc, char **argv, char **error) {
    for (int next = options_parse_or_exit(&sstat_command_line, argc, argv, sstat); next < argc; next++) {
        if (!named_ids_add(&sstat->ids, argv[next], error)) {
            return false;
        }
    }
    column_set_t set = gather_columns(&sstat->columns);
    if (sstat->lists_fields) {
        ruled_list_columns(&set, stdout);
        return true;
    }
    return (sstat->ids || fail(error, "You didn't give me any jobs to stat.")) &&
           ruled_add_columns(&sstat->layout, &set, text_or(sstat->format, USUAL_FORMAT), error) && list(sstat);
}

int sstat_main(int argc, char **argv) {
    AUTO(sstat_clear) sstat_t sstat = {0};
    AUTO_FREE char *error = NULL;
    bool good = run(&sstat, argc, argv, &error);
    if (error) {
        complain(PROGRAM, "%s", error);
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
