#include "cli/job/cpu_layout.h"

#include <string.h>

#include "cli/job/values.h"

static bool parse_least(const char *text, int64_t *least) {
    AUTO_FREE char *first = text_copy_part(text, strcspn(text, "-"));
    const char *dash = strchr(text, '-');
    int64_t most = 0;
    *least = 0;
    return text_equal(text, "*") || (text_to_integer(first, 1, INT32_MAX, least) &&
                                     (!dash || text_to_integer(dash + 1, *least, INT32_MAX, &most)));
}

bool set_layout_count(void *target, const option_t *option, const char *value, char **error) {
    return parse_least(value, OPTION_MEMBER(int64_t, target, option)) || reject_value(target, option, error);
}

bool set_layout_counts(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    job_request_t *request = &options->request;
    int64_t *counts[] = {&request->min_sockets, &request->min_cores_per_socket, &request->threads_per_core};
    AUTO_TEXTS char **parts = text_split(value, ":");
    for (size_t part = 0; part < arrlenu(parts); part++) {
        if (part == COUNT_OF(counts) || !parse_least(parts[part], counts[part])) {
            return reject_value(target, option, error);
        }
    }
    options->counts_imply_tasks = true;
    return true;
}

bool set_layout_hint(void *target, const option_t *option, const char *value, char **error) {
    static const char *const hints[] = {"compute_bound", "memory_bound", "multithread", "nomultithread"};
    for (size_t row = 0; row < COUNT_OF(hints); row++) {
        if (strcasecmp(value, hints[row]) == 0) {
            text_set(&((job_options_t *)target)->hint, hints[row]);
            return true;
        }
    }
    return fail(error, "unrecognized --hint argument \"%s\": it takes [no]multithread, compute_bound or memory_bound",
                value);
}

// Without a count of tasks, a fixed number of nodes gets a task for each socket, core or thread that is asked for.
static void imply_tasks(job_request_t *request, bool without_nodes) {
    const int64_t factors[] = {request->min_nodes, request->min_sockets, request->min_cores_per_socket,
                               request->threads_per_core};
    bool counted = request->min_sockets || request->min_cores_per_socket || request->threads_per_core;
    if (counted && (request->min_nodes || without_nodes) && request->min_nodes == request->max_nodes &&
        !request->tasks && !request->tasks_per_node && !request->tasks_per_gpu) {
        request->tasks = 1;
        for (size_t row = 0; row < COUNT_OF(factors); row++) {
            request->tasks = MIN(request->tasks * MAX(factors[row], 1), INT32_MAX);
        }
    }
}

// As in Slurm, a hint gives way to the options that say the same more exactly.
void cpu_layout_complete(job_options_t *options) {
    job_request_t *request = &options->request;
    imply_tasks(request, options->counts_imply_tasks);
    bool overruled = request->threads_per_core || request->tasks_per_core || options->counts_imply_tasks;
    if (options->hint && !overruled && !text_equal(options->hint, "multithread")) {
        request->threads_per_core = 1;
    }
}
