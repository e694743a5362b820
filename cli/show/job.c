#include "cli/show/job.h"

#include <inttypes.h>
#include <string.h>

#include "cli/show/tres.h"
#include "common/notation/index_set.h"

#define ELLIPSIS "..."

enum { DEFAULT_TASK_TEXT_BYTES = 64, SPELT_SPAN = 10, SPELT_TASKS = 5 };

bool show_is_task_range(const array_part_t *array) {
    return array->job_id && strpbrk(text_or(array->tasks, ""), ",-");
}

int64_t show_first_task(const array_part_t *array) {
    return strtoll(text_or(array->tasks, ""), NULL, 10);
}

// With the closing zero; 0 for no limit.
static size_t task_text_limit_bytes(void) {
    int64_t bytes = DEFAULT_TASK_TEXT_BYTES;
    text_to_integer(getenv("SLURM_BITSTR_LEN"), 0, INT32_MAX, &bytes);
    return bytes ? MAX((size_t)bytes, sizeof ELLIPSIS) : 0;
}

// Slurm writes 0-15:3, but spells out a run as short as 0-12:3.
static char *spell_tasks(const char *tasks) {
    AUTO_INDEX_SET set = strchr(tasks, ':') ? index_set_of(tasks) : (index_set_t){0};
    const index_run_t *run = set.runs;
    if (arrlen(set.runs) != 1 || (run->last - run->first > SPELT_SPAN && index_set_count(&set) > SPELT_TASKS)) {
        return text_copy(tasks);
    }
    char *text = NULL;
    for (int64_t task = run->first; task <= run->last; task += run->step) {
        text_append(&text, "%s%" PRId64, text ? "," : "", task);
    }
    return text;
}

char *show_task_range(const array_part_t *array) {
    char *text = spell_tasks(text_or(array->tasks, ""));
    size_t limit = task_text_limit_bytes();
    if (limit && strlen(text) >= limit) {
        memcpy(text + limit - sizeof ELLIPSIS, ELLIPSIS, sizeof ELLIPSIS);
    }
    if (array->throttle) {
        text_append(&text, "%%%" PRId64, array->throttle);
    }
    return text;
}

char *show_array_tasks(const array_part_t *array) {
    return show_is_task_range(array) ? show_task_range(array) : text_copy(text_or(array->tasks, ""));
}

char *show_task_id(int64_t array_id, int64_t task) {
    return text_format("%" PRId64 "_%" PRId64, array_id, task);
}

char *show_range_id(const array_part_t *array) {
    AUTO_FREE char *tasks = show_task_range(array);
    return text_format("%" PRId64 "_[%s]", array->job_id, tasks);
}

char *show_job_id(int64_t id, const array_part_t *array) {
    if (!array->job_id) {
        return text_format("%" PRId64, id);
    }
    return show_is_task_range(array) ? show_range_id(array) : show_task_id(array->job_id, show_first_task(array));
}

char *show_job_command(const job_request_t *request) {
    if (text_is_empty(request->command)) {
        return NULL;
    }
    AUTO_FREE char *arguments = texts_join(request->arguments, " ");
    return text_format("%s%s%s", request->command, arrlen(request->arguments) ? " " : "", arguments);
}

const char *show_job_sharing(const job_row_t *row) {
    if (row->exclusive && !row->sharing) {
        return "NO";
    }
    return row->sharing || row->job.request.oversubscribe ? "YES" : "OK";
}

char *show_wish(int64_t count, const char *otherwise) {
    return count ? text_format("%" PRId64, count) : text_copy(otherwise);
}

char *show_job_tres(const job_row_t *row) {
    return show_tres((tres_t){
        .cpus = row->cpu_count,
        .memory_mb = row->total_memory_mb,
        .nodes = row->node_count,
        .others = row->tres,
        .billing = row->cpu_count,
    });
}
