#include "cli/squeue/steps.h"

#include "cli/job/step_names.h"
#include "cli/show/time.h"
#include "common/protocol/job_facts.h"

typedef struct {
    const step_t *step;
    int64_t now_ms;
} step_line_t;

static const step_t *step_of(const void *line) {
    return ((const step_line_t *)line)->step;
}

static cell_t read_text(const void *line, const column_t *column) {
    return cell_of_text(text_or(*(char *const *)((const char *)step_of(line) + column->offset), column->otherwise));
}

static cell_t read_number(const void *line, const column_t *column) {
    return cell_of_number(*(const int64_t *)((const char *)step_of(line) + column->offset));
}

static cell_t read_id(const void *line, const column_t *column) {
    return cell_taking_text(step_name_for_commands(step_of(line)));
}

// Within a job, rows keep the controller's order.
static cell_t rank_id(const void *line, const column_t *column) {
    return cell_of_number(step_of(line)->job_id);
}

static cell_t read_array_id(const void *line, const column_t *column) {
    const step_t *step = step_of(line);
    return cell_of_number(step->array_job_id ? step->array_job_id : step->job_id);
}

static cell_t read_array_task(const void *line, const column_t *column) {
    return step_of(line)->array_job_id ? cell_of_number(step_of(line)->array_task) : cell_of_text("N/A");
}

static cell_t read_task_count(const void *line, const column_t *column) {
    return cell_of_number(step_task_count(step_of(line)));
}

static cell_t read_cpu_count(const void *line, const column_t *column) {
    return cell_of_number(step_cpu_count(step_of(line)));
}

static cell_t read_node_count(const void *line, const column_t *column) {
    return cell_of_number(arrlen(step_of(line)->parts));
}

static cell_t read_nodes(const void *line, const column_t *column) {
    cell_t cell = cell_taking_text(step_node_list(step_of(line)));
    cell.is_host = true;
    return cell;
}

static cell_t read_time_limit(const void *line, const column_t *column) {
    int64_t minutes = step_of(line)->request.time_limit_minutes;
    return minutes > 0 ? cell_formatted(duration_minutes_to_seconds(minutes), duration_format_short)
                       : (cell_t){.number = INT64_MAX, .text = "UNLIMITED"};
}

static cell_t read_time_used(const void *line, const column_t *column) {
    int64_t used_ms = ((const step_line_t *)line)->now_ms - step_of(line)->start_time_ms;
    return cell_formatted(MAX(used_ms, 0) / MS_PER_S, duration_format_short);
}

static char *format_time(int64_t time_ms) {
    return show_time(time_ms, "N/A");
}

static cell_t read_start_time(const void *line, const column_t *column) {
    return cell_formatted(step_of(line)->start_time_ms, format_time);
}

#define TEXT(path) .read = read_text, .offset = offsetof(step_t, path), .otherwise = "(null)"
#define NUMBER(path) .read = read_number, .offset = offsetof(step_t, path)

static const column_t columns[] = {
    {'i', "StepID", "STEPID", .read = read_id, .sort_key = rank_id},
    {'j', "StepName Name", "NAME", TEXT(request.name)},
    {'l', "TimeLimit", "TIME_LIMIT", .read = read_time_limit},
    {'u', "UserName", "USER", TEXT(user)},
    {'A', "NumTasks", "TASKS", .read = read_task_count},
    {'M', "TimeUsed", "TIME", .read = read_time_used},
    {'N', "Nodes NodeList", "NODELIST", .read = read_nodes},
    {'P', "Partition", "PARTITION", TEXT(partition)},
    {'S', "StartTime", "START_TIME", .read = read_start_time},
    {'U', "UserID", "UID", NUMBER(uid)},
    {'b', "tres-per-node Gres", "TRES_PER_NODE", TEXT(request.gres_per_node)},
    {0, "JobID", "JOB_ID", NUMBER(job_id)},
    {0, "ArrayJobID", "ARRAY_JOB_ID", .read = read_array_id},
    {0, "ArrayTaskID", "ARRAY_TASK_ID", .read = read_array_task},
    {0, "NumCPUs", "NUM_CPUS", .read = read_cpu_count},
    {0, "NumNodes", "NODES", .read = read_node_count},
    {0, "StepState", "STATE", column_read_constant, .otherwise = "RUNNING"},
};

static const column_set_t step_columns = {
    .columns = columns,
    .count = COUNT_OF(columns),
    .unknown_letter = "squeue: error: Invalid job step format specification: ",
    .unknown_name = "squeue: error: Invalid job step format specification: ",
};

bool queue_steps_prepare(queue_report_t *report, char **error) {
    const squeue_options_t *options = &report->options;
    if (options->table.json) {
        return fail(error, "--steps has no --json; `jitney watch --json` follows steps, and sacct --json lists them");
    }
    AUTO_TEXTS char **texts = text_split(options->steps, ",");
    EACH(text, texts) {
        AUTO_RECORD(named_step) name = {0};
        if (!named_step_parse(*text, &name)) {
            return fail(error, "Invalid job step id: %s", *text);
        }
        if (!options->jobs) {
            arrput(report->query.jobs.filter.ids, TAKE(name.job));
        }
    }
    return table_build(&report->table, &step_columns, &options->table, "%.15i %.8j %.9P %.8u %.9M %N", "P,i", error);
}

static bool is_named(char *const *texts, const step_t *step) {
    EACH(text, texts) {
        AUTO_RECORD(named_step) name = {0};
        if (named_step_parse(*text, &name) && named_step_matches(&name, step)) {
            return true;
        }
    }
    return !texts;
}

bool queue_steps_print(client_t *client, const queue_report_t *report, FILE *stream, problem_t *problem) {
    AUTO_RECORD(step_listing) listing = {0};
    if (!client_step_list(client, &(step_query_t){report->query.jobs.filter}, &listing, problem)) {
        return false;
    }
    AUTO_TEXTS char **names = text_split(report->options.steps, ",");
    AUTO_ARRAY step_line_t *lines = NULL;
    EACH(step, listing.rows) {
        if (!report->query.matches_nothing && is_named(names, step)) {
            arrput(lines, ((step_line_t){step, listing.time_ms}));
        }
    }
    AUTO_ARRAY const void **rows = NULL;
    EACH(line, lines) {
        arrput(rows, line);
    }
    table_print(&report->table, rows, stream);
    return true;
}
