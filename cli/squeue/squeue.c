// squeue: asks the controller, and prints the answer.
#include "cli/commands.h"
#include "cli/squeue/columns.h"
#include "cli/squeue/json.h"
#include "cli/squeue/report.h"
#include "cli/squeue/steps.h"
#include "common/command/complain.h"
#include "common/notation/hostlist.h"

#define PROGRAM "squeue"

// A misspelt node would otherwise look like one without jobs.
static bool check_nodes(client_t *client, const char *list) {
    AUTO_RECORD(node_query) query = {.nodes = text_copy(list), .fields = text_split("node.spec.name", " ")};
    AUTO_RECORD(node_listing) known = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_node_list(client, &query, &known, &problem)) {
        complain_of_problem(PROGRAM, "slurm_load_node error: ", &problem);
        return false;
    }
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    hostlist_expand(list, &names, &error);
    struct {
        char *key;
        bool value;
    } *is_known = NULL;
    EACH(row, known.rows) {
        shput(is_known, row->node.spec.name, true);
    }
    const char *unknown = NULL;
    EACH(name, names) {
        if (!unknown && shgeti(is_known, *name) < 0) {
            unknown = *name;
            complain(PROGRAM, "Invalid node name %s", unknown);
        }
    }
    shfree(is_known);
    return !unknown;
}

static void take_page(void *jobs) {
    queue_take_page(jobs);
}

static bool fetch(client_t *client, const queue_report_t *report, queue_t *queue, problem_t *problem) {
    if (report->query.matches_nothing) { // an empty table must still mean that the cluster answered
        return client_cluster_info(client, NULL, &queue->cluster, problem);
    }
    bool needs_cluster = layout_has_role(&report->table.layout, QUEUE_NEEDS_CLUSTER);
    return (!needs_cluster || client_cluster_info(client, NULL, &queue->cluster, problem)) &&
           (!report->options.by_partition || client_partition_list(client, NULL, &queue->partitions, problem)) &&
           client_call_by_page(client, &verb_job_list, &report->query.jobs, &queue->jobs, take_page, problem);
}

static bool report_queue(client_t *client, void *context) {
    const queue_report_t *report = context;
    const char *nodes = report->query.jobs.filter.nodes;
    if (!text_is_empty(nodes) && !check_nodes(client, nodes)) {
        return false;
    }
    AUTO(queue_replies_clear) queue_t queue = queue_report_begin(report);
    AUTO_RECORD(problem) problem = {0};
    bool json = report->options.table.json;
    if (json ? !queue_print_json(client, &report->query.jobs, report->query.matches_nothing, stdout, &problem)
             : !fetch(client, report, &queue, &problem)) {
        complain_of_problem(PROGRAM, "slurm_load_jobs error: ", &problem);
        return false;
    }
    if (!json) {
        queue_report_print(report, &queue, stdout);
    }
    return true;
}

static bool report_steps(client_t *client, void *context) {
    AUTO_RECORD(problem) problem = {0};
    bool printed = queue_steps_print(client, context, stdout, &problem);
    if (!printed) {
        complain_of_problem(PROGRAM, "slurm_get_job_steps error: ", &problem);
    }
    return printed;
}

int squeue_main(int argc, char **argv) {
    AUTO(queue_report_clear) queue_report_t report = {0};
    AUTO_FREE char *error = NULL;
    if (!queue_report_prepare(&report, argc, argv, &error)) {
        if (error) {
            complain(PROGRAM, "%s", error);
        }
        return EXIT_FAILURE;
    }
    return table_run(PROGRAM, &report.options.table, &report.table,
                     report.options.step_view ? report_steps : report_queue, &report);
}
