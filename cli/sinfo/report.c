#include "cli/sinfo/report.h"

#include <string.h>

#include "cli/sinfo/columns.h"
#include "cli/sinfo/groups.h"
#include "cli/sinfo/json.h"
#include "common/notation/hostlist.h"

// What filters, states and counts read.
#define BASIC_NEEDS                                                                                            \
    "node.spec.name node.spec.hardware.cpus node.down node.future node.drain node.failing node.agent.version " \
    "responding "                                                                                              \
    "completing reserved in_maintenance allocated_cpus partitions"

// The columns of names that have a width grow with the names.
static const char *choose_format(const sinfo_options_t *options) {
    bool long_view = options->table.long_view;
    if (options->summary_view) {
        return "%9P %.5a %.10l %.16F %N";
    }
    if (options->node_view) {
        return long_view ? "%9N %.6D %.9P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%9N %.6D %.9P %6t";
    }
    if (options->reason_view) {
        return long_view ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
    }
    return long_view ? "%9P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %N" : "%9P %.5a %.10l %.6D %.6t %N";
}

bool node_report_prepare(node_report_t *report, int argc, char **argv, char **error) {
    const sinfo_options_t *options = &report->options;
    if (!sinfo_options_read(&report->options, argc, argv, error)) {
        return false;
    }
    AUTO_TEXTS char **names = NULL;
    if (!hostlist_expand(text_or(options->nodes, ""), &names, error)) {
        return fail(error, "Invalid node name %s: %s", options->nodes, *error);
    }
    const char *states = text_or(options->states, options->reason_view ? "down,drain,fail" : NULL);
    const char *sort = options->node_view ? "N" : "#P,-t";
    if (!state_filter_parse(&report->states, states, error) ||
        !table_build(&report->table, &sinfo_columns, &options->table, choose_format(options), sort, error)) {
        return false;
    }
    report->query.nodes = text_copy(options->nodes);
    if (!options->table.json) {
        column_add_needs(&report->query.fields, BASIC_NEEDS);
        table_add_needs(&report->table, &report->query.fields);
    }
    return true;
}

void node_report_clear(node_report_t *report) {
    sinfo_options_clear(&report->options);
    state_filter_clear(&report->states);
    node_query_clear(&report->query);
    table_clear(&report->table);
}

// A partition that is asked for by name is shown even if it is hidden.
static const partition_row_t **pick_partitions(const sinfo_options_t *options, const partition_listing_t *listing) {
    AUTO_TEXTS char **named = text_split(options->partitions, ",");
    const partition_row_t **picked = NULL;
    EACH(row, listing->rows) {
        if (options->partitions ? texts_contain(named, row->partition.name)
                                : row->visible || options->table.hidden_too) {
            arrput(picked, row);
        }
    }
    return picked;
}

static const node_row_t **pick_nodes(const node_report_t *report, const node_listing_t *listing) {
    const node_row_t **picked = NULL;
    EACH(row, listing->rows) {
        bool unwanted = row->responding ? report->options.only_dead : report->options.only_responding;
        unwanted |= row->node.future && !report->options.future_too;
        if (!unwanted && state_filter_picks(&report->states, row)) {
            arrput(picked, row);
        }
    }
    return picked;
}

// A table leaves out the nodes of other partitions by itself, as each of its lines has one.
static void print_json(const sinfo_options_t *options, const node_row_t **nodes, FILE *stream) {
    AUTO_TEXTS char **named = text_split(options->partitions, ",");
    AUTO_ARRAY const node_row_t **members = NULL;
    EACH(node, nodes) {
        bool is_member = !options->partitions;
        EACH(name, named) {
            is_member |= texts_contain((*node)->partitions, *name);
        }
        if (is_member) {
            arrput(members, *node);
        }
    }
    nodes_print_json(members, stream);
}

static void fit_names(layout_t *layout, const node_group_t *groups) {
    EACH(slot, layout->slots) {
        if (!slot->width || !strchr("PN", slot->column->letter)) {
            continue;
        }
        EACH(group, groups) {
            AUTO_CELL cell = slot->column->read(group, slot->column);
            slot->width = MAX(slot->width, strlen(cell_text(&cell)));
        }
    }
}

void node_report_print(node_report_t *report, const partition_listing_t *partitions, const node_listing_t *nodes,
                       FILE *stream) {
    const sinfo_options_t *options = &report->options;
    AUTO_ARRAY const partition_row_t **picked_partitions = pick_partitions(options, partitions);
    AUTO_ARRAY const node_row_t **picked_nodes = pick_nodes(report, nodes);
    if (options->table.json) {
        print_json(options, picked_nodes, stream);
        return;
    }
    AUTO(node_groups_destroy)
    node_group_t *groups = node_groups_new(picked_partitions, picked_nodes, &report->table.layout, options);
    if (!options->table.format.letters && !options->table.format.names) {
        fit_names(&report->table.layout, groups);
    }
    AUTO_ARRAY const void **rows = NULL;
    EACH(group, groups) {
        arrput(rows, group);
    }
    table_print(&report->table, rows, stream);
}
