#include "controller/sched/needs.h"

#include <inttypes.h>
#include <string.h>

#include "common/limits.h"

void needs_free(need_t **needs) {
    EACH(need, *needs) {
        free(need->name);
        free(need->type);
    }
    arrfree(*needs);
}

bool need_is_gpu(const need_t *need) {
    return text_equal(need->name, GPU);
}

bool needs_include_gpus(const need_t *needs) {
    EACH(need, needs) {
        if (need_is_gpu(need)) {
            return true;
        }
    }
    return false;
}

bool need_matches(const need_t *need, const node_gres_t *kind) {
    return text_equal(need->name, kind->name) && (!need->type || text_equal(need->type, kind->type));
}

// `--gpus=4 --gpus-per-node=a100:2` is about one type, though it names it once.
static need_t *need_for(need_t **needs, const amount_t *amount) {
    EACH(need, *needs) {
        if (text_equal(need->name, amount->name) &&
            (!need->type || !amount->type || text_equal(need->type, amount->type))) {
            need->type = need->type ? need->type : text_copy(amount->type);
            return need;
        }
    }
    arrput(*needs, ((need_t){.name = text_copy(amount->name), .type = text_copy(amount->type)}));
    return &arrlast(*needs);
}

static bool read_list(const char *text, size_t offset, int64_t factor, need_t **needs, amount_t **named, char **error) {
    AUTO_AMOUNTS *amounts = NULL;
    if (!gres_parse(text, &amounts, error)) {
        return false;
    }
    EACH(amount, amounts) {
        if (!amount->count) {
            continue;
        }
        if (!amount->type && amounts_count(amounts, amount->name, NULL) > amount->count) {
            return fail(error, "%s is asked for both with and without a type", amount->name);
        }
        if (amount->count > (text_equal(amount->name, GPU) ? INT32_MAX : MAX_AMOUNT) / factor) {
            return fail(error, "the count of %s is too large", amount->name);
        }
        int64_t *count = (int64_t *)((char *)need_for(needs, amount) + offset);
        *count = MAX(*count, amount->count * factor);
        amounts_add(named, amount->name, amount->type, 1);
    }
    return true;
}

static bool check_counts(const job_request_t *request, const need_t *need, char **error) {
    if ((need->per_task || need->per_job) && !need_is_gpu(need)) {
        return fail(error, "%s can be asked for only by the node", need->name);
    }
    if (need->per_job &&
        ((need->per_node && need->per_job % need->per_node) || (need->per_task && need->per_job % need->per_task))) {
        return fail(error, "--gpus is not a multiple of the GPUs for each node or task");
    }
    int64_t nodes = need->per_node ? need->per_job / need->per_node : 0;
    if (need->per_job && (need->per_job < request->min_nodes || (nodes && nodes < request->min_nodes))) {
        return fail(error, "--gpus leaves some of the %" PRId64 " nodes without their GPUs", request->min_nodes);
    }
    if ((request->max_nodes && nodes > request->max_nodes) || (request->tasks && nodes > request->tasks)) {
        return fail(error, "--gpus and --gpus-per-node need %" PRId64 " nodes, and a task on each", nodes);
    }
    if (need->per_job && need->per_task && request->tasks && request->tasks * need->per_task != need->per_job) {
        return fail(error, "--gpus is not --ntasks times --gpus-per-task");
    }
    return true;
}

static bool check_tasks_per_gpu(const job_request_t *request, const need_t *needs, char **error) {
    int64_t gpu_types = 0;
    EACH(need, needs) {
        gpu_types += need_is_gpu(need);
        if (need->per_task || request->gres_per_socket) {
            return fail(error, "--ntasks-per-gpu is mutually exclusive with --gpus-per-task and --gpus-per-socket");
        }
        if (need_is_gpu(need) && MAX(need->per_job, need->per_node) * request->tasks_per_gpu > MAX_TASKS) {
            return fail(error, "--ntasks-per-gpu comes to more than %d tasks", MAX_TASKS);
        }
        if (need->per_job && request->tasks && request->tasks != need->per_job * request->tasks_per_gpu) {
            return fail(error, "--ntasks is not --gpus times --ntasks-per-gpu");
        }
    }
    if (request->tasks_per_node) {
        return fail(error, "--ntasks-per-gpu is mutually exclusive with --ntasks-per-node");
    }
    if (request->tasks % request->tasks_per_gpu) {
        return fail(error, "--ntasks is not a multiple of --ntasks-per-gpu");
    }
    if (!gpu_types && !request->tasks) {
        return fail(error, "--ntasks-per-gpu needs a count of tasks or of GPUs");
    }
    return gpu_types <= 1 || fail(error, "--ntasks-per-gpu goes with one type of GPU");
}

static bool check_per_gpu(const job_request_t *request, const need_t *needs, char **error) {
    if (!text_is_empty(request->gres_per_socket) && !request->min_sockets) {
        return fail(error, "--gpus-per-socket option requires --sockets-per-node specification");
    }
    if (request->cpus_per_gpu && request->cpus_per_task) {
        return fail(error, "--cpus-per-gpu is mutually exclusive with --cpus-per-task");
    }
    if (request->tasks_per_gpu) {
        return check_tasks_per_gpu(request, needs, error);
    }
    return !request->memory_per_gpu_mb || needs_include_gpus(needs) ||
           fail(error, "--mem-per-gpu is given, but no GPU is asked for");
}

static bool check_needs(const job_request_t *request, const need_t *needs, const amount_t *named, char **error) {
    int64_t types_per_job = 0;
    EACH(need, needs) {
        if (!check_counts(request, need, error)) {
            return false;
        }
        types_per_job += need->per_job > 0;
        EACH(amount, named) {
            bool several_types = need > needs && text_equal(need[-1].name, need->name);
            if (several_types && !amount->type && text_equal(amount->name, need->name)) {
                return fail(error, "%s is asked for both with and without a type", need->name);
            }
        }
    }
    if (arrlen(needs) > MAX_GRES_KINDS || types_per_job > MAX_GPU_TYPES_PER_JOB) {
        return fail(error, "a job can ask for %d kinds of generic resource, and for %d types with --gpus",
                    MAX_GRES_KINDS, MAX_GPU_TYPES_PER_JOB);
    }
    return check_per_gpu(request, needs, error);
}

static int compare_needs(const void *a, const void *b) {
    const need_t *first = a;
    const need_t *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(text_or(first->type, ""), text_or(second->type, ""));
}

static bool gather(const job_request_t *request, need_t **needs, amount_t **named, char **error) {
    int64_t sockets = MAX(request->min_sockets, 1);
    bool good = read_list(request->gres_per_node, offsetof(need_t, per_node), 1, needs, named, error) &&
                read_list(request->gres_per_socket, offsetof(need_t, per_node), sockets, needs, named, error) &&
                read_list(request->gres_per_task, offsetof(need_t, per_task), 1, needs, named, error) &&
                read_list(request->gres_per_job, offsetof(need_t, per_job), 1, needs, named, error);
    array_sort(*needs, compare_needs);
    return good;
}

bool needs_read(const job_request_t *request, need_t **needs, char **error) {
    AUTO_AMOUNTS *named = NULL;
    return gather(request, needs, &named, error) && check_needs(request, *needs, named, error);
}

need_t *needs_of(const job_request_t *request) {
    need_t *needs = NULL;
    AUTO_AMOUNTS *named = NULL;
    AUTO_FREE char *error = NULL;
    if (request->gres_per_node || request->gres_per_socket || request->gres_per_task || request->gres_per_job) {
        gather(request, &needs, &named, &error);
    }
    return needs;
}
