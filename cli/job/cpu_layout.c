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
    cpu_layout_t *layout = &((job_options_t *)target)->layout;
    int64_t *counts[] = {&layout->sockets, &layout->cores, &layout->threads};
    AUTO_TEXTS char **parts = text_split(value, ":");
    for (size_t part = 0; part < arrlenu(parts); part++) {
        if (part == COUNT_OF(counts) || !parse_least(parts[part], counts[part])) {
            return reject_value(target, option, error);
        }
    }
    layout->implies_tasks = true;
    return true;
}

bool set_layout_hint(void *target, const option_t *option, const char *value, char **error) {
    static const char *const hints[] = {"compute_bound", "memory_bound", "multithread", "nomultithread"};
    for (size_t row = 0; row < COUNT_OF(hints); row++) {
        if (strcasecmp(value, hints[row]) == 0) {
            text_set(&((job_options_t *)target)->layout.hint, hints[row]);
            return true;
        }
    }
    return fail(error, "unrecognized --hint argument \"%s\": it takes [no]multithread, compute_bound or memory_bound",
                value);
}

bool cpu_layout_is_named(const cpu_layout_t *layout) {
    return !record_equal(cpu_layout_type(), layout, &(cpu_layout_t){0});
}

// Whether more than `most` of the job's tasks could land on a socket or core that has this many CPUs.
static bool could_crowd(const job_request_t *request, int64_t cpus, int64_t most) {
    int64_t tasks_on_node = request->tasks_per_node ? request->tasks_per_node : MAX(request->tasks, 1);
    return most && MIN(tasks_on_node, cpus / MAX(request->cpus_per_task, 1)) > most;
}

// The option that a node of this hardware could go against, or NULL.
static const char *option_at_risk(const job_options_t *options, const hardware_t *hardware) {
    const cpu_layout_t *layout = &options->layout;
    int64_t socket_cpus = hardware->cpus / MAX(hardware->sockets, 1);
    int64_t core_cpus = socket_cpus / MAX(hardware->cores_per_socket, 1);
    int64_t hinted_cpus = text_equal(layout->hint, "memory_bound") ? socket_cpus : core_cpus;
    const struct {
        const char *name;
        bool at_risk;
    } checks[] = {
        {"sockets-per-node", hardware->sockets < layout->sockets},
        {"cores-per-socket", hardware->cores_per_socket < layout->cores},
        {"threads-per-core", layout->threads && core_cpus != layout->threads},
        {"ntasks-per-socket", could_crowd(&options->request, socket_cpus, layout->tasks_per_socket)},
        {"ntasks-per-core", could_crowd(&options->request, core_cpus, layout->tasks_per_core)},
        {"hint", layout->hint && !text_equal(layout->hint, "multithread") && hinted_cpus > 1},
    };
    for (size_t row = 0; row < COUNT_OF(checks); row++) {
        if (checks[row].at_risk) {
            return checks[row].name;
        }
    }
    return NULL;
}

bool cpu_layout_check(const job_options_t *options, const node_row_t *nodes, char **error) {
    AUTO_TEXTS char **partitions = text_split(options->request.partition, ",");
    EACH(node, nodes) {
        bool candidate = !partitions;
        EACH(partition, partitions) {
            candidate |= texts_contain(node->partitions, *partition);
        }
        const hardware_t *hardware = &node->node.spec.hardware;
        const char *name = candidate ? option_at_risk(options, hardware) : NULL;
        if (name) {
            return fail(error,
                        "--%s is not supported by Jitney here: CPUs are not chosen by socket, core or thread, and "
                        "node %s (sockets:cores:threads = %d:%d:%d) would not meet it by itself",
                        name, node->node.spec.name, (int)hardware->sockets, (int)hardware->cores_per_socket,
                        (int)hardware->threads_per_core);
        }
    }
    return true;
}
