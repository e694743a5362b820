#include "cli/squeue/json.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "cli/json/document.h"
#include "cli/show/job.h"
#include "common/protocol/job_facts.h"

// By node name.
typedef struct {
    char *key;
    const hardware_t *value;
} hardware_entry_t;

static void write_identity(document_t *document, const job_t *job, const char *cluster) {
    const array_part_t *array = &job->array;
    document_number(document, "job_id", job->id);
    document_text(document, "name", job->request.name);
    document_text(document, "cluster", cluster);
    document_number(document, "user_id", job->uid);
    document_text(document, "user_name", job->user);
    document_number(document, "group_id", job->gid);
    document_text(document, "group_name", job->group);
    document_text(document, "account", job->request.account);
    document_text(document, "qos", job->request.qos);
    document_text(document, "wckey", job->request.wckey);
    document_text(document, "comment", job->request.comment);
    document_text(document, "admin_comment", job->admin_comment);
    document_text(document, "system_comment", job->failure);

    bool is_range = array->job_id && show_is_task_range(array);
    document_number(document, "array_job_id", array->job_id);
    if (array->job_id && !is_range) {
        document_number(document, "array_task_id", show_first_task(array));
    } else {
        document_literal(document, "array_task_id", "null");
    }
    document_owned_text(document, "array_task_string", is_range ? show_task_range(array) : NULL);
    document_number(document, "array_max_tasks", array->throttle);
}

static void write_state(document_t *document, const job_row_t *row) {
    const job_t *job = &row->job;
    document_text(document, "job_state", job_state_name(row->state));
    document_text(document, "state_reason", text_or(row->reason, "None"));
    document_text(document, "dependency", row->dependency);
    document_text(document, "partition", row->partition);
    document_number(document, "priority", row->priority);
    if (job->request.nice) {
        document_number(document, "nice", job->request.nice);
    } else {
        document_literal(document, "nice", "null");
    }
    document_flag(document, "requeue", job->request.requeue != PREFER_NO);
    document_number(document, "restart_cnt", job->restarts);
    document_number(document, "exit_code", W_EXITCODE(job->exit_code, job->exit_signal));
}

static void write_times(document_t *document, const job_row_t *row) {
    const job_t *job = &row->job;
    document_time(document, "submit_time", job->submit_time_ms);
    document_time(document, "eligible_time", row->eligible_time_ms);
    document_time(document, "accrue_time", row->accrue_time_ms);
    document_time(document, "start_time", row->start_time_ms);
    document_time(document, "end_time", row->end_time_ms);
    document_time(document, "deadline", job->request.deadline_ms);
    document_time(document, "suspend_time", job->suspend_time_ms);
    document_time(document, "pre_sus_time", MAX(0, job->suspend_time_ms - job->start_time_ms - job->suspended_ms));
    document_time(document, "last_sched_evaluation", MAX(job->submit_time_ms, job->start_time_ms));
    document_count_or_null(document, "time_limit", job->request.time_limit_minutes);
    document_number(document, "time_minimum", job->request.time_min_minutes);
}

static void write_gres(document_t *document, const char *key, const char *gres) {
    AUTO_TEXTS char **kinds = text_split(gres, ",");
    EACH(kind, kinds) {
        text_replace_formatted(kind, "gres:%s", *kind);
    }
    document_owned_text(document, key, texts_join(kinds, ","));
}

static void write_per_gpu(document_t *document, const char *key, int64_t count) {
    document_owned_text(document, key, count ? text_format("gres:gpu:%" PRId64, count) : NULL);
}

static void write_needs(document_t *document, const job_row_t *row) {
    const job_request_t *request = &row->job.request;
    document_number(document, "cpus", row->cpu_count);
    document_number(document, "node_count", row->node_count);
    document_number(document, "max_nodes", request->max_nodes);
    document_number(document, "tasks", row->task_count);
    document_count_or_null(document, "cpus_per_task", request->cpus_per_task);
    document_number(document, "tasks_per_node", request->tasks_per_node);
    document_count_or_null(document, "tasks_per_socket", request->tasks_per_socket);
    document_count_or_null(document, "tasks_per_core", request->tasks_per_core);
    document_count_or_null(document, "sockets_per_node", request->min_sockets);
    document_count_or_null(document, "cores_per_socket", request->min_cores_per_socket);
    document_count_or_null(document, "threads_per_core", request->threads_per_core);
    document_number(document, "minimum_cpus_per_node", row->min_cpus_per_node);
    document_number(document, "minimum_tmp_disk_per_node", request->tmp_disk_mb);
    document_count_or_null(document, "memory_per_node", row->memory_per_cpu_mb ? 0 : row->memory_mb);
    document_count_or_null(document, "memory_per_cpu", row->memory_per_cpu_mb);
    write_gres(document, "tres_per_job", request->gres_per_job);
    write_gres(document, "tres_per_node", request->gres_per_node);
    write_gres(document, "tres_per_socket", request->gres_per_socket);
    write_gres(document, "tres_per_task", request->gres_per_task);
    write_per_gpu(document, "cpus_per_tres", request->cpus_per_gpu);
    write_per_gpu(document, "memory_per_tres", request->memory_per_gpu_mb);
    document_text(document, "licenses", request->licenses);
    document_text(document, "features", request->features);
    document_text(document, "prefer", request->preferred_features);
    document_text(document, "required_nodes", request->required_nodes);
    document_text(document, "excluded_nodes", request->excluded_nodes);
    document_flag(document, "contiguous", request->contiguous);
    document_literal(document, "shared", row->exclusive ? "\"none\"" : request->oversubscribe ? "\"shared\"" : "null");
    document_owned_text(document, "tres_req_str", show_job_tres(row));
}

static void write_files(document_t *document, const job_row_t *row) {
    document_flag(document, "batch_flag", !row->job.interactive);
    document_owned_text(document, "command", show_job_command(&row->job.request));
    document_text(document, "current_working_directory", row->job.request.work_dir);
    document_text(document, "standard_input", row->input_path);
    document_text(document, "standard_output", row->output_path);
    document_text(document, "standard_error", row->error_path);
}

// The cores that a share's CPUs are on, as a growing array. If the node is not known, each CPU counts as a core.
static int64_t *cores_of(const share_t *share, const hardware_t *hardware) {
    int64_t cpus_per_core =
        hardware ? MAX(1, hardware->cpus / MAX(1, hardware->sockets * hardware->cores_per_socket)) : 1;
    int64_t *cores = NULL;
    EACH(cpu, share->cpus) {
        if (!cores || arrlast(cores) != *cpu / cpus_per_core) {
            arrput(cores, *cpu / cpus_per_core);
        }
    }
    return cores;
}

// {"0": {"cores": {"2": "allocated"}}}
static void write_sockets(document_t *document, const int64_t *cores, int64_t cores_per_socket) {
    document_open_object(document, "sockets");
    for (ptrdiff_t index = 0; index < arrlen(cores);) {
        int64_t socket = cores[index] / cores_per_socket;
        AUTO_FREE char *socket_key = text_format("%" PRId64, socket);
        document_open_object(document, socket_key);
        document_open_object(document, "cores");
        for (; index < arrlen(cores) && cores[index] / cores_per_socket == socket; index++) {
            AUTO_FREE char *core_key = text_format("%" PRId64, cores[index] % cores_per_socket);
            document_text(document, core_key, "allocated");
        }
        document_close(document);
        document_close(document);
    }
    document_close(document);
}

static void write_resources(document_t *document, const job_t *job, hardware_entry_t **nodes) {
    int64_t core_count = 0;
    document_open_object(document, "job_resources");
    document_open_list(document, "allocated_nodes");
    EACH(share, job->shares) {
        const hardware_t *hardware = shget(*nodes, text_or(share->node, ""));
        AUTO_ARRAY int64_t *cores = cores_of(share, hardware);
        core_count += arrlen(cores);
        document_open_object(document, NULL);
        document_text(document, "nodename", share->node);
        write_sockets(document, cores, hardware ? MAX(1, hardware->cores_per_socket) : INT64_MAX);
        document_number(document, "memory_allocated", share->memory_mb);
        document_constants(document, "cpus_used memory_used", "0");
        document_close(document);
    }
    document_close(document);
    document_owned_text(document, "nodes", job_node_list(job, false));
    document_number(document, "allocated_hosts", arrlen(job->shares));
    document_number(document, "allocated_cores", core_count);
    document_close(document);
}

static void write_allocation(document_t *document, const job_row_t *row, hardware_entry_t **nodes) {
    const job_t *job = &row->job;
    document_text(document, "nodes", row->node_list);
    document_text(document, "batch_host", row->batch_host);
    document_owned_text(document, "tres_alloc_str", job->shares ? show_job_tres(row) : NULL);
    document_count_or_null(document, "billable_tres", job->shares ? row->cpu_count : 0);
    document_literal(document, "gres_detail", "[]");
    if (job->shares) {
        write_resources(document, job, nodes);
    }
}

// Readers index these keys without asking whether they are there.
static void write_what_jitney_lacks(document_t *document) {
    document_constants(document,
                       "batch_features burst_buffer burst_buffer_state cluster_features container federation_origin "
                       "federation_siblings_active federation_siblings_viable het_job_id_set mcs_label resv_name "
                       "state_description tres_bind tres_freq",
                       "\"\"");
    document_constants(document,
                       "association_id delay_boot derived_exit_code het_job_id het_job_offset max_cpus preempt_time "
                       "resize_time sockets_per_board tasks_per_board",
                       "0");
    document_constants(
        document, "core_spec thread_spec cpu_frequency_minimum cpu_frequency_maximum cpu_frequency_governor profile",
        "null");
    document_constants(document, "flags show_flags", "[]");
    document_flag(document, "reboot", false);
}

// Nodes that PrivateData hides cost only the division of cores into sockets.
bool queue_print_json(client_t *client, const job_query_t *query, bool matches_nothing, FILE *stream,
                      problem_t *problem) {
    AUTO_RECORD(cluster_info) cluster = {0};
    AUTO_RECORD(job_listing) jobs = {0};
    AUTO_RECORD(node_listing) listing = {0};
    AUTO_RECORD(node_query) node_query = {.fields = text_split("node.spec.name node.spec.hardware", " ")};
    job_query_t whole_rows = *query;
    whole_rows.fields = NULL;
    if (!client_cluster_info(client, NULL, &cluster, problem) ||
        (!matches_nothing && !client_job_list(client, &whole_rows, &jobs, problem)) ||
        (!client_node_list(client, &node_query, &listing, problem) && problem->code != PROBLEM_DENIED)) {
        return false;
    }
    hardware_entry_t *nodes = NULL;
    EACH(row, listing.rows) {
        shput(nodes, row->node.spec.name, &row->node.spec.hardware);
    }
    document_t document = document_begin_live(stream, "jobs");
    EACH(row, jobs.rows) {
        document_open_object(&document, NULL);
        write_identity(&document, &row->job, cluster.name);
        write_state(&document, row);
        write_times(&document, row);
        write_needs(&document, row);
        write_files(&document, row);
        write_allocation(&document, row, &nodes);
        write_what_jitney_lacks(&document);
        document_close(&document);
    }
    document_end(&document);
    shfree(nodes);
    return true;
}
