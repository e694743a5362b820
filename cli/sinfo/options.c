#include "cli/sinfo/options.h"

#define AT(member) .offset = offsetof(sinfo_options_t, member)
#define FLAG(member) option_set_flag, AT(member)
#define TEXT(member) option_set_text, AT(member)
#define NO_EFFECT .status = OPTION_WITHOUT_EFFECT
#define REFUSED .status = OPTION_REFUSED

static const option_t rows[] = {
    {'p', "partition", "NAMES", "only these partitions", TEXT(partitions), "SINFO_PARTITION"},
    {'p', "partitions", "NAMES", NULL, TEXT(partitions)},
    {'n', "nodes", "HOSTS", "only these nodes", TEXT(nodes)},
    {'t', "states", "STATES", "only nodes in any of these states; joined by &, in all of them", TEXT(states)},
    {'d', "dead", NULL, "only nodes that do not respond", FLAG(only_dead)},
    {'r', "responding", NULL, "only nodes that respond", FLAG(only_responding)},
    {'a', "all", NULL, "hidden partitions too, and those that are closed to you", FLAG(hidden_too), "SINFO_ALL"},
    {0, "hide", NULL, "undo --all", table_option_unset, AT(hidden_too)},
    {'M', "clusters", "NAMES", "this cluster's name, or all", TEXT(table.clusters), "SLURM_CLUSTERS"},
    {'M', "cluster", "NAMES", NULL, TEXT(table.clusters)},

    {'l', "long", NULL, "add the date and more columns", FLAG(table.long_view)},
    {'s', "summarize", NULL, "a line for each partition, with counts of nodes", FLAG(summary_view)},
    {'N', "Node", NULL, "a line for each node in each partition", FLAG(node_view)},
    {'R', "list-reasons", NULL, "why nodes are down or drained", FLAG(reason_view)},
    {'T', "reservation", NULL, "list reservations", FLAG(reservation_view)},
    {'o', "format", "FORMAT", "columns by letter, as in '%10P %.6D %N', or %all", TEXT(table.letters), "SINFO_FORMAT"},
    {'O', "Format", "FIELDS", "columns by name, as in Partition:10,Nodes:.6,NodeList", TEXT(table.names)},
    {'S', "sort", "KEYS", "order by these columns; the default is #P,-t, where #P is slurm.conf's order",
     TEXT(table.sort), "SINFO_SORT"},
    {'e', "exact", NULL, "keep nodes of different sizes apart, in place of showing 16+", FLAG(exact)},
    {'h', "noheader", NULL, "leave out the heading", FLAG(table.no_heading)},
    {'i', "iterate", "SECONDS", "print again at this interval", table_option_iterate, AT(table.iterate_s)},

    {0, "noconvert", NULL, "sizes are always in megabytes", NO_EFFECT},
    {'v', "verbose", NULL, "there is nothing more to tell", NO_EFFECT},
    {0, "local", NULL, "a cluster is never part of a federation", .variable = "SINFO_LOCAL", NO_EFFECT},
    {0, "federation", NULL, "a cluster is never part of a federation", .variable = "SINFO_FEDERATION", NO_EFFECT},

    {0, "json", NULL, "JSON output is not built yet", REFUSED},
    {0, "yaml", NULL, "YAML output is not built yet", REFUSED},
};

const command_line_t sinfo_command_line = {
    .program = "sinfo",
    .summary = "Lists partitions and their nodes. Nodes share a line when they agree in the columns shown.",
    .options = rows,
    .option_count = COUNT_OF(rows),
};

bool sinfo_options_read(sinfo_options_t *options, int argc, char **argv, char **error) {
    if (!options_read_environment(&sinfo_command_line, options, error)) {
        return false;
    }
    table_options_t *table = &options->table;
    AUTO_FREE char *usual_letters = TAKE(table->letters);
    int first_operand = options_parse(&sinfo_command_line, argc, argv, options, error);
    if (first_operand < 0 || !table_options_check(table, error)) {
        return false;
    }
    if (first_operand < argc) {
        return fail(error, "unexpected argument '%s'", argv[first_operand]);
    }
    if (!table->letters && !options->summary_view && !options->node_view && !options->reason_view) {
        table->letters = TAKE(usual_letters);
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
