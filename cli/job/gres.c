#include "cli/job/gres.h"

#include "common/notation/gpu_bind.h"
#include "common/protocol/problem.h"

// a100:2,1 becomes gpu:a100:2,gpu:1
static char *name_gpus(const char *list) {
    AUTO_TEXTS char **items = text_split(list, ",");
    EACH(item, items) {
        text_replace_formatted(item, GPU ":%s", *item);
    }
    return items ? texts_join(items, ",") : NULL;
}

// Where both options ask for GPUs, --gres counts.
static char *join_per_node(const gres_options_t *typed) {
    AUTO_AMOUNTS *named = gres_of(typed->gres);
    char *list = amounts_count(named, GPU, NULL) ? NULL : name_gpus(typed->gpus_per_node);
    if (named) {
        text_append(&list, "%s%s", list ? "," : "", typed->gres);
    }
    return list;
}

static void replace(char **text, char *new_text) {
    free(*text);
    *text = new_text;
}

bool set_gres(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    char **typed = OPTION_MEMBER(char *, target, option);
    AUTO_FREE char *list = typed == &options->typed.gres ? text_copy(value) : name_gpus(value);
    AUTO_AMOUNTS *amounts = NULL;
    if (!gres_parse(list, &amounts, error)) {
        AUTO_RECORD(problem) problem = {0};
        problem_set(&problem, PROBLEM_INVALID_GRES, NULL, NULL);
        return fail(error, "%s: %s", problem.message, *error);
    }
    text_set(typed, value);
    replace(&options->request.gres_per_node, join_per_node(&options->typed));
    replace(&options->request.gres_per_job, name_gpus(options->typed.gpus));
    replace(&options->request.gres_per_socket, name_gpus(options->typed.gpus_per_socket));
    replace(&options->request.gres_per_task, name_gpus(options->typed.gpus_per_task));
    return true;
}

bool set_gpu_bind(void *target, const option_t *option, const char *value, char **error) {
    AUTO(gpu_bind_clear) gpu_bind_t bind = {0};
    return gpu_bind_parse(value, &bind, error) && option_set_text(target, option, value, error);
}
