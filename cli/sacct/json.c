#include "cli/sacct/json.h"

#include <pwd.h>
#include <string.h>

#include "cli/history/usage_cells.h"
#include "cli/show/job.h"
#include "common/protocol/job_facts.h"
#include "common/protocol/tres.h"

#define GRES_GPU "gres/" GPU

enum { US_PER_MS = 1000, GPU_TRES_ID = 1001 };

// Slurm's fixed numbers for them, from 1.
static const char *const numbered_tres[] = {"cpu", "mem", "energy", "node", "billing", "fs/disk", "vmem", "pages"};

static void write_text_or_null(document_t *document, const char *key, const char *text) {
    if (text_is_empty(text)) {
        document_literal(document, key, "null");
    } else {
        document_text(document, key, text);
    }
}

// Leaves the object open.
static void open_amount(document_t *document, const char *name, int64_t count) {
    int64_t id = text_equal(name, GRES_GPU) ? GPU_TRES_ID : 0;
    for (size_t row = 0; row < COUNT_OF(numbered_tres); row++) {
        id = text_equal(name, numbered_tres[row]) ? (int64_t)row + 1 : id;
    }
    const char *slash = strchrnul(name, '/');
    document_open_object(document, NULL);
    document_owned_text(document, "type", text_copy_part(name, slash - name));
    write_text_or_null(document, "name", *slash ? slash + 1 : NULL);
    document_count_or_null(document, "id", id);
    document_number(document, "count", count);
}

static void write_tres(document_t *document, const char *key, const amount_t *tres) {
    document_open_list(document, key);
    EACH(amount, tres) {
        open_amount(document, amount->name, amount->count);
        document_close(document);
    }
    document_close(document);
}

static void write_allocated(document_t *document, const entry_t *entry) {
    AUTO_AMOUNTS *tres = entry_allocated(entry);
    write_tres(document, "allocated", tres);
}

static void write_measures(document_t *document, const char *key, const step_t *step, measure_t first, measure_t end) {
    static const struct {
        const char *key;
        aspect_t aspect;
        aspect_t task; // or the same, if it names none
    } aspects[] = {
        {"max", MOST, MOST_TASK}, {"min", LEAST, LEAST_TASK}, {"average", AVERAGE, AVERAGE}, {"total", TOTAL, TOTAL}};
    document_open_object(document, key);
    for (size_t row = 0; row < COUNT_OF(aspects); row++) {
        document_open_list(document, aspects[row].key);
        for (measure_t measure = first; step->usage.tasks && measure < end; measure++) {
            open_amount(document, measure_name(measure), measure_value(&step->usage, measure, aspects[row].aspect));
            if (aspects[row].task != aspects[row].aspect) {
                int64_t rank = measure_value(&step->usage, measure, aspects[row].task);
                document_number(document, "task", rank);
                document_text(document, "node", step_node_of_task(step, rank));
            }
            document_close(document);
        }
        document_close(document);
    }
    document_close(document);
}

static void write_cpu_time(document_t *document, const char *key, int64_t ms) {
    document_open_object(document, key);
    document_number(document, "seconds", ms / MS_PER_S);
    document_number(document, "microseconds", ms % MS_PER_S * US_PER_MS);
    document_close(document);
}

static void write_times(document_t *document, const entry_t *entry) {
    const job_t *job = &entry->row->job;
    usage_t usage = entry_usage(entry);
    document_open_object(document, "time");
    document_number(document, "elapsed", entry_elapsed_s(entry));
    document_time(document, "start", entry_start_ms(entry));
    document_time(document, "end", entry_end_ms(entry));
    document_time(document, "suspended", entry_suspended_ms(entry));
    write_cpu_time(document, "system", usage.system_cpu_ms);
    write_cpu_time(document, "user", usage.user_cpu_ms);
    write_cpu_time(document, "total", entry_cpu_ms(entry));
    if (!entry->step) {
        document_time(document, "submission", job->submit_time_ms);
        document_time(document, "eligible", history_eligible_time_ms(job));
        document_count_or_null(document, "limit", job->request.time_limit_minutes);
    }
    document_close(document);
}

// Slurm 22.05 says SUCCESS and 0 whatever the code. This is what later releases say.
static void write_ending(document_t *document, const char *key, ending_t ending) {
    document_open_object(document, key);
    document_text(document, "status", ending.signal ? "SIGNALED" : ending.code ? "ERROR" : "SUCCESS");
    if (ending.signal) {
        document_literal(document, "return_code", "null");
        document_open_object(document, "signal");
        document_number(document, "signal_id", ending.signal);
        document_text(document, "name", strsignal((int)ending.signal));
        document_close(document);
    } else {
        document_number(document, "return_code", ending.code);
    }
    document_close(document);
}

static void write_step_nodes(document_t *document, const step_t *step) {
    document_open_object(document, "nodes");
    document_open_list(document, "list");
    EACH(part, step->parts) {
        document_text(document, NULL, part->share.node);
    }
    document_close(document);
    document_number(document, "count", arrlen(step->parts));
    document_owned_text(document, "range", step_node_list(step));
    document_close(document);
}

static void write_step(document_t *document, const entry_t *entry) {
    const step_t *step = entry->step;
    document_open_object(document, NULL);
    document_open_object(document, "step");
    document_number(document, "job_id", step->job_id);
    document_literal(document, "het", "{\"component\": null}");
    if (step->number < 0) {
        document_owned_text(document, "id", step_number_text(step->number));
    } else {
        document_number(document, "id", step->number);
    }
    document_text(document, "name", step->request.name);
    document_close(document);
    document_text(document, "state", entry_state(entry));
    write_ending(document, "exit_code", entry_ending(entry));
    write_times(document, entry);
    write_step_nodes(document, step);
    document_open_object(document, "tasks");
    document_number(document, "count", step_task_count(step));
    document_close(document);
    document_open_object(document, "task");
    document_text(document, "distribution", entry_layout(entry));
    document_close(document);
    document_open_object(document, "tres");
    write_measures(document, "requested", step, OF_CPU, OF_WRITING);
    write_measures(document, "consumed", step, OF_WRITING, MEASURE_COUNT);
    write_allocated(document, entry);
    document_close(document);
    document_constants(document, "pid kill_request_user", "null");
    document_literal(document, "CPU", "{\"requested_frequency\": {\"min\": null, \"max\": null}, \"governor\": []}");
    document_literal(document, "statistics", "{\"CPU\": {\"actual_frequency\": 0}, \"energy\": {\"consumed\": 0}}");
    document_close(document);
}

static void write_array(document_t *document, const array_part_t *array) {
    bool is_range = show_is_task_range(array);
    document_open_object(document, "array");
    document_number(document, "job_id", array->job_id);
    write_text_or_null(document, "task", is_range ? array->tasks : NULL);
    document_literal(document, "task_id", array->job_id && !is_range ? array->tasks : "null");
    document_open_object(document, "limits");
    document_open_object(document, "max");
    document_open_object(document, "running");
    document_number(document, "tasks", array->throttle);
    for (int depth = 0; depth < 4; depth++) {
        document_close(document);
    }
}

static void write_names(document_t *document, const entry_t *entry) {
    const job_t *job = &entry->row->job;
    document_text(document, "name", job->request.name);
    document_text(document, "user", job->user);
    document_text(document, "group", job->group);
    document_text(document, "account", history_account(job));
    document_text(document, "qos", history_qos(job));
    document_text(document, "cluster", entry->outlook->cluster);
    document_text(document, "partition", history_partition(job));
    document_text(document, "working_directory", job->request.work_dir);
    document_open_object(document, "association");
    document_text(document, "account", history_account(job));
    document_text(document, "cluster", entry->outlook->cluster);
    document_literal(document, "partition", "null");
    document_text(document, "user", job->user);
    document_close(document);
    document_open_object(document, "comment");
    write_text_or_null(document, "administrator", job->admin_comment);
    write_text_or_null(document, "job", job->request.comment);
    write_text_or_null(document, "system", job->failure);
    document_close(document);
    document_open_object(document, "wckey");
    document_text(document, "wckey", job->request.wckey);
    document_literal(document, "flags", "[]");
    document_close(document);
    document_open_object(document, "reservation");
    document_number(document, "id", 0);
    write_text_or_null(document, "name", history_reservation(job));
    document_close(document);
}

static void write_standing(document_t *document, const entry_t *entry) {
    const job_t *job = &entry->row->job;
    document_open_object(document, "state");
    document_text(document, "current", entry_state(entry));
    document_text(document, "reason", entry->row->reason);
    document_close(document);
    document_number(document, "priority", entry->row->priority);
    write_ending(document, "exit_code", entry_ending(entry));
    write_ending(document, "derived_exit_code", entry_derived_ending(entry));
    const struct passwd *canceller = job->cancel_requested ? getpwuid((uid_t)job->cancel_uid) : NULL;
    write_text_or_null(document, "kill_request_user", canceller ? canceller->pw_name : NULL);
    document_open_list(document, "flags");
    if (job->shares) {
        document_text(document, NULL, job->backfilled ? "STARTED_ON_BACKFILL" : "STARTED_ON_SCHEDULE");
    }
    document_close(document);
}

static void write_resources(document_t *document, const entry_t *entry) {
    const history_row_t *row = entry->row;
    int64_t asked_mb =
        row->job.request.memory_per_cpu_mb ? row->job.request.memory_per_cpu_mb : row->job.request.memory_mb;
    document_text(document, "nodes", text_or(row->node_list, NO_NODES));
    document_number(document, "allocation_nodes", arrlen(row->job.shares));
    document_text(document, "constraints", row->job.request.features);
    document_open_object(document, "required");
    document_number(document, "CPUs", amounts_count(row->requested, TRES_CPU, NULL));
    document_number(document, "memory", asked_mb);
    document_close(document);
    document_open_object(document, "tres");
    write_allocated(document, entry);
    write_tres(document, "requested", row->requested);
    document_close(document);
}

document_t history_document_begin(FILE *stream) {
    return document_begin(stream, "openapi/dbv0.0.38", "Slurm OpenAPI DB v0.0.38", "jobs");
}

void history_document_add(document_t *document, const entry_t *job) {
    document_open_object(document, NULL);
    document_number(document, "job_id", job->row->job.id);
    write_array(document, &job->row->job.array);
    write_names(document, job);
    write_standing(document, job);
    write_times(document, job);
    write_resources(document, job);
    document_literal(document, "container", "null");
    document_literal(document, "het", "{\"job_id\": 0, \"job_offset\": null}");
    document_literal(document, "mcs", "{\"label\": \"\"}");
    document_open_list(document, "steps");
    EACH(step, job->row->steps) {
        write_step(document, &(entry_t){job->outlook, job->row, step});
    }
    document_close(document);
    document_close(document);
}
