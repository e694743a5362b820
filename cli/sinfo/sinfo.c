// sinfo: asks the controller, and prints the answer.
#include "cli/commands.h"
#include "cli/sinfo/report.h"
#include "cli/sinfo/reservations.h"
#include "common/command/complain.h"

#define PROGRAM "sinfo"

static bool report_reservations(client_t *client, void *context) {
    const node_report_t *report = context;
    AUTO_RECORD(reservation_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_reservation_list(client, NULL, &listing, &problem)) {
        complain_of_problem(PROGRAM, "slurm_load_reservations: ", &problem);
        return false;
    }
    reservations_print(&listing, !report->options.table.no_heading, stdout);
    return true;
}

static bool report_nodes(client_t *client, void *context) {
    node_report_t *report = context;
    AUTO_RECORD(partition_listing) partitions = {0};
    AUTO_RECORD(node_listing) nodes = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_partition_list(client, NULL, &partitions, &problem)) {
        complain_of_problem(PROGRAM, "slurm_load_partitions: ", &problem);
        return false;
    }
    if (!client_node_list(client, &report->query, &nodes, &problem)) {
        complain_of_problem(PROGRAM, "slurm_load_node: ", &problem);
        return false;
    }
    node_report_print(report, &partitions, &nodes, stdout);
    return true;
}

int sinfo_main(int argc, char **argv) {
    AUTO(node_report_clear) node_report_t report = {0};
    AUTO_FREE char *error = NULL;
    if (!node_report_prepare(&report, argc, argv, &error)) {
        if (error) {
            complain(PROGRAM, "%s", error);
        }
        return EXIT_FAILURE;
    }
    return table_run(PROGRAM, &report.options.table, &report.table,
                     report.options.reservation_view ? report_reservations : report_nodes, &report);
}
