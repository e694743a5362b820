#include "cli/sinfo/options.h"

#define AT(member) .offset = offsetof(sinfo_options_t, member)
#define FLAG(member) option_set_flag, AT(member)
#define TEXT(member) option_set_text, AT(member)

static const option_t rows[] = {
    {'p', "partition", "NAMES", "only these partitions", TEXT(partitions), "SINFO_PARTITION"},
    {'p', "partitions", "NAMES", NULL, TEXT(partitions)},
    {'n', "nodes", "HOSTS", "only these nodes", TEXT(nodes)},
    {'t', "states", "STATES", "only nodes in any of these states; joined by &, in all of them", TEXT(states)},
    {'d', "dead", NULL, "only nodes that do not respond", FLAG(only_dead)},
    {'r', "responding", NULL, "only nodes that respond", FLAG(only_responding)},
    {'F', "future", NULL, "take in FUTURE nodes", FLAG(future_too), "SINFO_FUTURE"},

    {'s', "summarize", NULL, "a line for each partition, with counts of nodes", FLAG(summary_view)},
    {'N', "Node", NULL, "a line for each node in each partition", FLAG(node_view)},
    {'R', "list-reasons", NULL, "why nodes are down or drained", FLAG(reason_view)},
    {'T', "reservation", NULL, "list reservations", FLAG(reservation_view)},
    {'e', "exact", NULL, "keep nodes of different sizes apart, in place of showing 16+", FLAG(exact)},

    {0, "noconvert", NULL, "numbers are never shortened", .status = OPTION_WITHOUT_EFFECT},
};

const command_line_t sinfo_command_line = {
    .program = "sinfo",
    .summary = "Lists partitions and their nodes. Nodes share a line when they agree in the columns shown.\n"
               "The usual order is #P,-t: partitions as in slurm.conf, then nodes in trouble first.",
    .options = rows,
    .option_count = COUNT_OF(rows),
    .shared = &table_command_line,
    .variable_prefix = "SINFO",
};

bool sinfo_options_read(sinfo_options_t *options, int argc, char **argv, char **error) {
    if (!options_read_environment(&sinfo_command_line, options, error)) {
        return false;
    }
    table_options_t *table = &options->table;
    AUTO(table_format_clear) table_format_t usual_format = TAKE(table->format);
    int first_operand = options_parse(&sinfo_command_line, argc, argv, options, error);
    if (first_operand < 0 || !table_options_check(table, error)) {
        return false;
    }
    if (first_operand < argc) {
        return fail(error, "unexpected argument '%s'", argv[first_operand]);
    }
    if (table->json && options->reservation_view) {
        return fail(error, "--json lists nodes, and does not go with --reservation");
    }
    if (!options->summary_view && !options->node_view && !options->reason_view) {
        table_options_fall_back(table, &usual_format);
    }
    return true;
}

void sinfo_options_clear(sinfo_options_t *options) {
    table_options_clear(&options->table);
    free(options->partitions);
    free(options->nodes);
    free(options->states);
    *options = (sinfo_options_t){0};
}
