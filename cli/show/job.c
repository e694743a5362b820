#include "cli/show/job.h"

#include <inttypes.h>
#include <string.h>

#include "cli/show/tres.h"

#define ELLIPSIS "..."

enum { DEFAULT_TASK_TEXT_BYTES = 64 };

bool show_is_task_range(const array_part_t *array) {
    return array->job_id && strpbrk(text_or(array->tasks, ""), ",-");
}

// With the closing zero; 0 for no limit.
static size_t task_text_limit_bytes(void) {
    int64_t bytes = DEFAULT_TASK_TEXT_BYTES;
    text_to_integer(getenv("SLURM_BITSTR_LEN"), 0, INT32_MAX, &bytes);
    return bytes ? MAX((size_t)bytes, sizeof ELLIPSIS) : 0;
}

char *show_array_tasks(const array_part_t *array) {
    char *text = text_copy(text_or(array->tasks, ""));
    if (!show_is_task_range(array)) {
        return text;
    }
    size_t limit = task_text_limit_bytes();
    if (limit && strlen(text) >= limit) {
        memcpy(text + limit - sizeof ELLIPSIS, ELLIPSIS, sizeof ELLIPSIS);
    }
    if (array->throttle) {
        text_append(&text, "%%%" PRId64, array->throttle);
    }
    return text;
}

char *show_job_id(int64_t id, const array_part_t *array) {
    if (!array->job_id) {
        return text_format("%" PRId64, id);
    }
    if (!show_is_task_range(array)) {
        return text_format("%" PRId64 "_%s", array->job_id, text_or(array->tasks, ""));
    }
    AUTO_FREE char *tasks = show_array_tasks(array);
    return text_format("%" PRId64 "_[%s]", array->job_id, tasks);
}

char *show_job_command(const job_request_t *request) {
    if (text_is_empty(request->command)) {
        return NULL;
    }
    AUTO_FREE char *arguments = texts_join(request->arguments, " ");
    return text_format("%s%s%s", request->command, arrlen(request->arguments) ? " " : "", arguments);
}

const char *show_job_sharing(const job_row_t *row) {
    if (row->exclusive) {
        return "NO";
    }
    return row->job.request.oversubscribe ? "YES" : "OK";
}

char *show_job_tres(const job_row_t *row) {
    return show_tres((tres_t){
        .cpus = row->cpu_count,
        .memory_mb = row->total_memory_mb,
        .nodes = row->node_count,
        .billing = row->cpu_count,
    });
}
