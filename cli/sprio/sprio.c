// sprio: what the priorities of waiting jobs are made of.
#include "cli/sprio/sprio.h"

#include <inttypes.h>

#include "cli/clusters.h"
#include "cli/commands.h"
#include "cli/job/identity.h"
#include "cli/table/table.h"
#include "common/command/complain.h"

#define PROGRAM "sprio"

typedef struct {
    table_options_t table;
    job_filter_t filter;
    char **users;
    bool normalised;
    bool weights;
} priority_options_t;

#define FLAG(member) option_set_flag, .offset = offsetof(priority_options_t, member)
#define TEXT(member) option_set_text, .offset = offsetof(priority_options_t, member)
#define LIST(member) option_add_texts, .offset = offsetof(priority_options_t, member)

static const option_t option_rows[] = {
    {'j', "jobs", "IDS", "only these jobs", LIST(filter.ids)},
    {'p', "partition", "NAMES", "only in these partitions", LIST(filter.partitions)},
    {'u', "user", "NAMES", "only these users' jobs", LIST(users)},
    {'u', "users", "NAMES", NULL, LIST(users)},
    {'l', "long", NULL, "show every factor, the user and the nice value", FLAG(table.long_view)},
    {'n', "norm", NULL, "show the factors before they are weighted", FLAG(normalised)},
    {'w', "weights", NULL, "show the weights, and no jobs", FLAG(weights)},
    {'o', "format", "FORMAT", "columns by letter, each as %[.][WIDTH]LETTER", TEXT(table.format.letters),
     "SPRIO_FORMAT"},
    {'S', "sort", "KEYS", "order by these letters; - reverses one", TEXT(table.sort)},
    {'h', "noheader", NULL, "leave out the heading", FLAG(table.no_heading)},
    {'M', "clusters", "NAMES", "insist on this cluster, or on `all`", TEXT(table.clusters), "SLURM_CLUSTERS"},
    {'M', "cluster", "NAMES", NULL, TEXT(table.clusters)},
    {'v', "verbose", NULL, "there is nothing more to tell", .status = OPTION_WITHOUT_EFFECT},
    {0, "local", NULL, "there are no federations", .status = OPTION_WITHOUT_EFFECT},
    {0, "federation", NULL, "there are no federations", .status = OPTION_WITHOUT_EFFECT},
    {0, "sibling", NULL, "there are no federations", .status = OPTION_WITHOUT_EFFECT},
};

const command_line_t sprio_command_line = {
    .program = PROGRAM,
    .summary = "Lists what the priority of each waiting job is made of, under PriorityType=priority/multifactor.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
};

typedef struct {
    const priority_listing_t *listing;
    const priority_row_t *row; // NULL in the line of weights
} priority_line_t;

#define ROW (((const priority_line_t *)line)->row)
#define LISTING (((const priority_line_t *)line)->listing)

static int64_t number_at(const void *record, const column_t *column) {
    return *(const int64_t *)((const char *)record + column->offset);
}

static char *format_factor(int64_t billionths) {
    return text_format("%.7f", (double)billionths / BILLIONTHS);
}

static char *format_part_of_range(int64_t priority) {
    return text_format("%.14f", (double)priority / UINT32_MAX);
}

static cell_t read_points(const void *line, const column_t *column) {
    return cell_of_number(number_at(ROW ? &ROW->points : &LISTING->rules.weights, column));
}

static cell_t read_factor(const void *line, const column_t *column) {
    return ROW ? cell_formatted(number_at(&ROW->factors, column), format_factor) : read_points(line, column);
}

static cell_t read_number(const void *line, const column_t *column) {
    return ROW ? cell_of_number(number_at(ROW, column)) : cell_of_text(column->otherwise);
}

static cell_t read_part_of_range(const void *line, const column_t *column) {
    return ROW ? cell_formatted(ROW->priority, format_part_of_range) : cell_of_text(NULL);
}

static cell_t read_text(const void *line, const column_t *column) {
    return cell_of_text(ROW ? *(char *const *)((const char *)ROW + column->offset) : NULL);
}

static cell_t read_cluster(const void *line, const column_t *column) {
    return cell_of_text(LISTING->cluster);
}

static cell_t read_site(const void *line, const column_t *column) {
    return cell_of_number(ROW ? 0 : 1);
}

static cell_t read_tres(const void *line, const column_t *column) {
    if (!ROW) {
        return cell_of_text(LISTING->rules.tres_weights);
    }
    bool weighted = column->letter == 'T';
    const amount_t *amounts = weighted ? ROW->tres_points : ROW->tres_factors;
    AUTO_TEXTS char **parts = NULL;
    EACH(amount, amounts) {
        arrput(parts, weighted ? text_format("%s=%" PRId64, amount->name, amount->count)
                               : text_format("%s=%.2f", amount->name, (double)amount->count / BILLIONTHS));
    }
    return cell_taking_text(texts_join(parts, ","));
}

#define OF(member) .offset = offsetof(priority_row_t, member)
#define FACTOR(small, capital, heading, member)                                  \
    {small, "", heading, read_factor, .offset = offsetof(factors_t, member)}, {  \
        capital, "", heading, read_points, .offset = offsetof(factors_t, member) \
    }

static const column_t columns[] = {
    FACTOR('a', 'A', "AGE", age),
    FACTOR('b', 'B', "ASSOC", association),
    FACTOR('f', 'F', "FAIRSHARE", fair_share),
    FACTOR('j', 'J', "JOBSIZE", size),
    FACTOR('p', 'P', "PARTITION", partition),
    FACTOR('q', 'Q', "QOS", qos),
    {'t', "", "TRES", .read = read_tres},
    {'T', "", "TRES", .read = read_tres},
    {'c', "", "CLUSTER", .read = read_cluster},
    {'i', "", "JOBID", read_number, OF(job_id), .otherwise = "Weights"},
    {'n', "", "QOSNAME", read_text, OF(qos)},
    {'N', "", "NICE", read_number, OF(nice)},
    {'o', "", "ACCOUNT", read_text, OF(account)},
    {'r', "", "PARTITION", read_text, OF(partition)},
    {'S', "", "SITE", .read = read_site},
    {'u', "", "USER", read_text, OF(user)},
    {'y', "", "PRIORITY", .read = read_part_of_range},
    {'Y', "", "PRIORITY", read_number, OF(priority)},
};

static const column_set_t column_set = {columns, COUNT_OF(columns),
                                        .unknown_letter = PROGRAM ": error: Invalid job format specification: "};

// A factor that has no weight is left out, unless all are asked for.
static char *usual_format(const priority_options_t *options, const priority_rules_t *rules) {
    bool all = options->table.long_view;
    char *format = text_format("%%.15i %%9r%s %s", all || options->users ? " %.8u" : "",
                               options->normalised ? "%10y" : "%.10Y %.10S");
    for (const column_t *column = columns; column < columns + COUNT_OF(columns); column++) {
        if (column->read == (options->normalised ? read_factor : read_points) &&
            (all || number_at(&rules->weights, column))) {
            text_append(&format, " %%%s10%c", options->normalised ? "" : ".", column->letter);
        }
    }
    text_append(&format, "%s", all && !options->normalised ? " %.11N" : "");
    text_append(&format, "%s",
                !all && text_is_empty(rules->tres_weights) ? ""
                : options->normalised                      ? " %20t"
                                                           : " %.20T");
    return format;
}

static bool print_listing(const priority_options_t *options, const priority_listing_t *listing) {
    AUTO(table_clear) table_t table = {0};
    AUTO_FREE char *usual = usual_format(options, &listing->rules);
    AUTO_FREE char *error = NULL;
    if (!table_build(&table, &column_set, &options->table, usual, "i", &error)) {
        complain(PROGRAM, "%s", error);
        return false;
    }
    EACH(complaint, table.layout.complaints) {
        fprintf(stderr, "%s\n", *complaint);
    }
    if (options->filter.ids && !listing->rows && !options->weights) {
        puts("Unable to find jobs matching user/id(s) specified");
        return true;
    }
    AUTO_ARRAY priority_line_t *lines = NULL;
    AUTO_ARRAY const void **rows = NULL;
    for (ptrdiff_t index = 0; index < (options->weights ? 1 : arrlen(listing->rows)); index++) {
        arrput(lines, ((priority_line_t){listing, options->weights ? NULL : &listing->rows[index]}));
    }
    EACH(line, lines) {
        arrput(rows, line);
    }
    table_print(&table, rows, stdout);
    return true;
}

static bool report(priority_options_t *options) {
    EACH(name, options->users) {
        const struct passwd *user = identity_find_user(*name);
        if (!user) {
            complain(PROGRAM, "Invalid user: %s", *name);
            return false;
        }
        arrput(options->filter.uids, user->pw_uid);
    }
    AUTO_CLIENT *client = client_new(NULL);
    AUTO_RECORD(priority_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    const char *clusters = options->table.clusters;
    AUTO_FREE char *cluster = text_is_empty(clusters) ? NULL : clusters_resolve(client, PROGRAM, clusters);
    if (!text_is_empty(clusters) && !cluster) {
        return false;
    }
    if (!client_job_priorities(client, &options->filter, &listing, &problem)) {
        complain_of_problem(PROGRAM, "Couldn't get priority factors from controller: ", &problem);
        return false;
    }
    if (!listing.rules.multifactor) {
        fputs("You are not running a supported priority plugin\n(priority/basic).\n"
              "Only 'priority/multifactor' is supported.\n",
              stderr);
        return false;
    }
    return print_listing(options, &listing);
}

int sprio_main(int argc, char **argv) {
    priority_options_t options = {0};
    AUTO_FREE char *error = NULL;
    (void)options_read_environment(&sprio_command_line, &options, &error); // its variables hold any text
    options_parse_or_exit(&sprio_command_line, argc, argv, &options);
    bool good = report(&options);
    table_options_clear(&options.table);
    job_filter_clear(&options.filter);
    texts_free(&options.users);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
