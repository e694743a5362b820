#include "cli/job/request.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/job/cpu_layout.h"
#include "cli/job/node_file.h"
#include "common/host/program.h"
#include "common/notation/hostlist.h"

bool request_choose_memory(job_options_t *options, char **error) {
    const memory_option_t *kinds[] = {&options->memory, &options->memory_per_cpu, &options->memory_per_gpu};
    job_request_t *request = &options->request;
    int64_t *amounts[] = {&request->memory_mb, &request->memory_per_cpu_mb, &request->memory_per_gpu_mb};
    option_source_t source = MAX(MAX(kinds[0]->source, kinds[1]->source), kinds[2]->source);
    bool chosen = false;
    for (size_t row = 0; row < COUNT_OF(kinds) && source != SOURCE_NONE; row++) {
        *amounts[row] = 0;
        if (kinds[row]->source != source) {
            continue;
        }
        if (chosen) {
            return fail(error, "%s are mutually exclusive.",
                        source == SOURCE_TYPED ? "--mem, --mem-per-cpu, and --mem-per-gpu"
                                               : "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE");
        }
        chosen = true;
        *amounts[row] = kinds[row]->mb;
        request->all_memory = !kinds[row]->mb;
    }
    return true;
}

static bool read_node_files(job_options_t *options, char **error) {
    job_request_t *request = &options->request;
    const char *node_file = options->node_file        ? options->node_file
                            : request->required_nodes ? NULL
                                                      : getenv("SLURM_HOSTFILE");
    if (node_file && !node_file_read(node_file, &request->required_nodes, error)) {
        return false;
    }
    char **lists[] = {&request->required_nodes, &request->excluded_nodes};
    for (size_t row = 0; row < COUNT_OF(lists); row++) {
        if (strchr(text_or(*lists[row], ""), '/') && !node_file_read(*lists[row], lists[row], error)) {
            return false;
        }
    }
    return true;
}

static bool keep_listed_nodes(job_options_t *options, char **error) {
    const char *list = options->request.required_nodes;
    return !text_starts_with(options->distribution, "arbitrary") || text_is_empty(list) ||
           hostlist_expand(list, &options->listed_nodes, error);
}

// The names of a host list, sorted and each once. The controller judges a list that cannot be read.
static char **distinct_nodes(const char *list) {
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    char **distinct = NULL;
    if (!text_is_empty(list) && hostlist_expand(list, &names, &error)) {
        hostlist_sort(names);
        EACH(name, names) {
            if (!distinct || !text_equal(arrlast(distinct), *name)) {
                arrput(distinct, text_copy(*name));
            }
        }
    }
    return distinct;
}

static void refold(char **list, char *const *names) {
    if (names) {
        free(*list);
        *list = hostlist_fold(names);
    }
}

// A job gets no more nodes than it has tasks.
static bool square_node_counts(job_options_t *options, char **error) {
    job_request_t *request = &options->request;
    AUTO_TEXTS char **required = distinct_nodes(request->required_nodes);
    if (request->max_nodes && arrlen(required) > request->max_nodes) {
        return fail(error, "invalid number of nodes (-N %td-%" PRId64 ")", arrlen(required), request->max_nodes);
    }
    int64_t least = MAX(request->min_nodes, arrlen(required));
    if (request->tasks && request->tasks < least) {
        arrput(options->warnings,
               text_format("can't run %" PRId64 " processes on %" PRId64 " nodes, setting nnodes to %" PRId64,
                           request->tasks, least, request->tasks));
        request->min_nodes = request->max_nodes = request->tasks;
        while (arrlen(required) > request->tasks) {
            free(arrpop(required));
        }
    }
    if (request->tasks) {
        request->max_nodes = MIN(request->max_nodes, request->tasks);
    }
    refold(&request->required_nodes, required);
    return true;
}

char *request_absolute_path(const char *path, char **error) {
    if (text_starts_with(path, "/")) {
        return text_copy(path);
    }
    char *absolute = getcwd(NULL, 0);
    if (!absolute) {
        text_replace_formatted(error, "getcwd failed: %s", strerror(errno));
    } else if (!text_is_empty(path)) {
        text_append(&absolute, "%s%s", text_equal(absolute, "/") ? "" : "/", path);
    }
    return absolute;
}

bool request_complete(job_options_t *options, char **error) {
    job_request_t *request = &options->request;
    if (options->quiet && options->verbose) {
        return fail(error, "don't specify both --verbose (-v) and --quiet (-Q)");
    }
    if (!read_node_files(options, error) || !keep_listed_nodes(options, error) || !square_node_counts(options, error)) {
        return false;
    }
    AUTO_TEXTS char **excluded = distinct_nodes(request->excluded_nodes);
    refold(&request->excluded_nodes, excluded);
    cpu_layout_complete(options);
    if (text_starts_with(options->distribution, "arbitrary") && text_is_empty(request->required_nodes)) {
        return fail(error, "With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option");
    }
    request->submit_host = program_host_name();
    request->submit_session = getsid(0);
    AUTO_FREE char *typed_dir = TAKE(request->work_dir);
    request->work_dir = request_absolute_path(typed_dir, error);
    return request->work_dir;
}
