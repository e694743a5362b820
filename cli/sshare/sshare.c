// sshare: the shares and the usage of accounts and users.
#include "cli/sshare/sshare.h"

#include <inttypes.h>
#include <unistd.h>

#include "cli/clusters.h"
#include "cli/commands.h"
#include "cli/job/identity.h"
#include "cli/show/accounts.h"
#include "cli/table/ruled.h"
#include "common/accounts/book.h"
#include "common/command/complain.h"

#define PROGRAM "sshare"

typedef struct {
    ruled_style_t style;
    char **accounts;
    char **users;
    char *format;
    char *clusters;
    bool all_users;
    bool only_users;
    bool long_view;
    bool with_partition;
    bool list_columns;
} share_options_t;

#define FLAG(member) option_set_flag, .offset = offsetof(share_options_t, member)
#define TEXT(member) option_set_text, .offset = offsetof(share_options_t, member)
#define LIST(member) option_add_texts, .offset = offsetof(share_options_t, member)

static const option_t option_rows[] = {
    {'a', "all", NULL, "list every user, not just you", FLAG(all_users)},
    {'A', "accounts", "NAMES", "only these accounts", LIST(accounts)},
    {'u', "users", "NAMES", "list these users", LIST(users)},
    {'U', "Users", NULL, "leave out the accounts' own lines", FLAG(only_users)},
    {'l', "long", NULL, "add more columns", FLAG(long_view)},
    {'m', "partition", NULL, "add the partition of each association", FLAG(with_partition)},
    {'o', "format", "FIELDS", "columns by name, each as NAME[%WIDTH]", TEXT(format)},
    {'e', "helpformat", NULL, "list the columns' names", FLAG(list_columns)},
    {'M', "clusters", "NAMES", "insist on this cluster, or on `all`", TEXT(clusters)},
    {'M', "cluster", "NAMES", NULL, TEXT(clusters)},
    {'h', NULL, NULL, NULL, FLAG(style.no_heading)},
    {'v', "verbose", NULL, "there is nothing more to tell", .status = OPTION_WITHOUT_EFFECT},
    {0, "json", NULL, "sshare has no JSON output; use --parsable2", .status = OPTION_REFUSED},
    {0, "yaml", NULL, "there is no YAML output", .status = OPTION_REFUSED},
};

const command_line_t sshare_command_line = {
    .program = PROGRAM,
    .summary = "Lists the shares and the usage of accounts and users, and the fair-share factor that follows.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
    .shared = &ruled_command_line,
};

typedef struct {
    const share_listing_t *listing;
    const share_row_t *row;
    int64_t indent;
} share_line_t;

#define ROW (((const share_line_t *)line)->row)
#define LISTING (((const share_line_t *)line)->listing)

// For a column's `role`: the rows in which it is blank.
enum { NOT_ROOT = 1 << 0, NOT_ACCOUNTS_IN_TREE = 1 << 1, NOT_FOLLOWERS = 1 << 2, NOT_CLASSIC = 1 << 3 };

static bool is_blank(const void *line, const column_t *column) {
    const association_t *association = &ROW->association;
    int traits = (ROW->depth ? 0 : NOT_ROOT) | (association->shares == SHARES_OF_PARENT ? NOT_FOLLOWERS : 0) |
                 (LISTING->classic                      ? NOT_CLASSIC
                  : association_is_account(association) ? NOT_ACCOUNTS_IN_TREE
                                                        : 0);
    return column->role & traits;
}

static const void *member_of(const void *line, const column_t *column) {
    return (const char *)ROW + column->offset;
}

static cell_t read_account(const void *line, const column_t *column) {
    return cell_taking_text(
        text_format("%*s%s", (int)((const share_line_t *)line)->indent, "", ROW->association.account));
}

static cell_t read_cluster(const void *line, const column_t *column) {
    return cell_of_text(LISTING->cluster);
}

static cell_t read_text(const void *line, const column_t *column) {
    return cell_of_text(*(char *const *)member_of(line, column));
}

static cell_t read_number(const void *line, const column_t *column) {
    return cell_of_number(*(const int64_t *)member_of(line, column));
}

static cell_t read_shares(const void *line, const column_t *column) {
    return is_blank(line, column) ? cell_of_text(NULL) : cell_formatted(ROW->association.shares, show_shares);
}

static cell_t read_fraction(const void *line, const column_t *column) {
    int64_t value = *(const int64_t *)member_of(line, column);
    return is_blank(line, column) ? cell_of_text(NULL)
           : value < 0            ? cell_of_text("inf")
                                  : cell_formatted(value, show_millionths);
}

static cell_t read_budget(const void *line, const column_t *column) {
    return cell_taking_text(show_tres_caps(ROW->association.caps, CAP_GROUP_MINUTES, LISTING->tres, true));
}

static cell_t read_minutes(const void *line, const column_t *column) {
    AUTO_TEXTS char **parts = NULL;
    EACH(name, LISTING->tres) {
        int64_t minutes = amounts_count(*(amount_t *const *)member_of(line, column), *name, NULL);
        arrput(parts, text_format("%s=%" PRId64, *name, minutes));
    }
    return cell_taking_text(texts_join(parts, ","));
}

#define OF(member) .offset = offsetof(share_row_t, member)

static const column_t columns[] = {
    {0, "Account", "Account", read_account, .width = -20},
    {0, "Cluster", "Cluster", read_cluster, .width = 10},
    {0, "EffectvUsage", "EffectvUsage", read_fraction, OF(effective_usage), .width = 13},
    {0, "FairShare", "FairShare", read_fraction, OF(factor), .width = 10, .role = NOT_ROOT | NOT_ACCOUNTS_IN_TREE},
    {0, "GrpTRESMins", "GrpTRESMins", read_budget, .width = 30},
    {0, "GrpTRESRaw", "GrpTRESRaw", read_minutes, OF(used_minutes), .width = 30},
    {0, "ID", "ID", read_number, OF(association.id), .width = 6},
    {0, "LevelFS", "LevelFS", read_fraction, OF(level), .width = 10, .role = NOT_ROOT | NOT_FOLLOWERS | NOT_CLASSIC},
    {0, "NormShares", "NormShares", read_fraction, OF(share), .width = 11},
    {0, "NormUsage", "NormUsage", read_fraction, OF(overall_usage), .width = 11, .role = NOT_ROOT},
    {0, "Partition", "Partition", read_text, OF(association.partition), .width = 12},
    {0, "RawShares", "RawShares", read_shares, .width = 10, .role = NOT_ROOT},
    {0, "RawUsage", "RawUsage", read_number, OF(usage_s), .width = 11, .overflows = true},
    {0, "TRESRunMins", "TRESRunMins", read_minutes, OF(run_minutes), .width = 30},
    {0, "User", "User", read_text, OF(association.user), .width = 10},
};

static const column_set_t column_set = {columns, COUNT_OF(columns), .unknown_name = "Invalid field requested: "};

static char *usual_format(const share_options_t *options, bool classic) {
    return text_format("Account,User,%s,RawShares,NormShares,RawUsage,%s,EffectvUsage,FairShare,%s,%s",
                       options->with_partition ? "Partition" : "", options->long_view ? "NormUsage" : "",
                       options->long_view && !classic ? "LevelFS" : "",
                       options->long_view ? "GrpTRESMins,TRESRunMins" : "");
}

// Leaves the users as names, and the accounts in lower case.
static void settle_names(share_options_t *options) {
    if (!options->users) {
        arrput(options->users, text_format("%u", getuid()));
    }
    EACH(name, options->users) {
        const struct passwd *user = identity_find_user(*name);
        options->all_users |= text_equal(*name, "-1");
        if (user) {
            text_set(name, user->pw_name);
        }
    }
    EACH(name, options->accounts) {
        AUTO_FREE char *typed = *name;
        *name = text_lower(typed);
    }
}

static bool is_wanted(const share_options_t *options, const association_t *association) {
    return (!options->accounts || texts_contain(options->accounts, association->account)) &&
           (association_is_account(association)
                ? !options->only_users
                : options->all_users || texts_contain(options->users, association->user));
}

static bool report(share_options_t *options) {
    AUTO_CLIENT *client = client_new(NULL);
    AUTO_RECORD(share_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    AUTO_FREE char *cluster = options->clusters ? clusters_resolve(client, PROGRAM, options->clusters) : NULL;
    if (options->clusters && !cluster) {
        return false;
    }
    if (!client_account_shares(client, NULL, &listing, &problem)) {
        complain_of_problem(PROGRAM, "Couldn't get shares from controller: ", &problem);
        return false;
    }
    AUTO_LAYOUT layout = {0};
    AUTO_FREE char *usual = usual_format(options, listing.classic);
    AUTO_FREE char *error = NULL;
    if (!ruled_add_columns(&layout, &column_set, text_or(options->format, usual), &error)) {
        complain(PROGRAM, "%s", error);
        return false;
    }
    if (cluster) {
        printf("CLUSTER: %s\n", cluster);
    }
    settle_names(options);
    ruled_print_heading(&layout, &options->style, stdout);
    AUTO_ARRAY int64_t *depths = NULL;
    EACH(row, listing.rows) {
        bool is_shown = is_wanted(options, &row->association);
        share_line_t line = {&listing, row, tree_indent(&depths, row->depth, is_shown)};
        if (is_shown) {
            ruled_print_row(&layout, &options->style, &line, stdout);
        }
    }
    return true;
}

int sshare_main(int argc, char **argv) {
    share_options_t options = {0};
    options_parse_or_exit(&sshare_command_line, argc, argv, &options);
    if (options.list_columns) {
        ruled_list_columns(&column_set, stdout);
    }
    bool good = options.list_columns || report(&options);
    texts_free(&options.accounts);
    texts_free(&options.users);
    free(options.format);
    free(options.clusters);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
