#include <string.h>

#include "cli/sacctmgr/columns.h"
#include "cli/sacctmgr/tree_file.h"

static void add_quoted(char **file, const char *text) {
    char quote = strchr(text, '\'') ? '"' : '\'';
    text_append(file, "%c%s%c", quote, text, quote);
}

static void begin_line(char **file, const char *kind, const char *name) {
    text_append(file, "\n%s - ", kind);
    add_quoted(file, name);
}

static void add_value(char **file, const book_row_t *row, const char *key, const char *column, bool quoted) {
    AUTO_FREE char *value = book_row_text(row, column);
    if (!*value) {
        return;
    }
    text_append(file, ":%s=%s", key, quoted ? "" : value);
    if (quoted) {
        add_quoted(file, value);
    }
}

// The keys are the names of columns too.
static void add_values(char **file, const book_row_t *row, const char *keys, bool quoted) {
    AUTO_TEXTS char **names = text_split(keys, " ");
    EACH(name, names) {
        add_value(file, row, *name, *name, quoted);
    }
}

static void add_limits(char **file, const book_row_t *row) {
    for (size_t kind = 0; kind < cap_kind_enumeration()->count; kind++) {
        add_values(file, row, cap_kind_name(kind), false);
    }
}

static void add_association(char **file, const account_listing_t *listing, const association_t *association) {
    book_row_t row = {.listing = listing, .association = association, .exact = true};
    if (!association_is_account(association)) {
        row.user = book_user(&listing->book, association->user);
        begin_line(file, "User", association->user);
        add_values(file, &row,
                   row.user->admin_level ? "Partition DefaultAccount AdminLevel" : "Partition DefaultAccount", true);
        add_value(file, &row, "Coordinator", "Coordinators", true);
    } else if (association->parent) {
        row.account = association;
        begin_line(file, "Account", association->account);
        add_values(file, &row, "Description Organization", true);
    } else {
        begin_line(file, "Cluster", listing->cluster);
    }
    add_values(file, &row, "DefaultQOS", true);
    add_values(file, &row, "Fairshare Priority", false);
    add_limits(file, &row);
    add_values(file, &row, "QOS", true);
}

char *tree_file_write(const account_listing_t *listing) {
    char *file = text_copy("# For `sacctmgr load`. Each User and Account lies in the Parent named before it.");
    AUTO_ARRAY const qos_t **all_qos = book_qos_by_id(&listing->book);
    EACH(qos, all_qos) {
        book_row_t row = {.listing = listing, .qos = *qos, .exact = true};
        begin_line(&file, "QOS", (*qos)->name);
        add_values(&file, &row, "Description Flags Preempt PreemptMode PreemptExemptTime", true);
        add_values(&file, &row, "GraceTime Priority UsageFactor UsageThreshold LimitFactor", false);
        add_limits(&file, &row);
    }
    AUTO_ARRAY const association_t **order = book_in_tree_order(&listing->book);
    const association_t *last_parent = NULL;
    EACH(association, order) {
        const association_t *parent = book_parent(&listing->book, *association);
        if (parent && parent != last_parent) {
            begin_line(&file, "Parent", parent->account);
            last_parent = parent;
        }
        add_association(&file, listing, *association);
    }
    text_append(&file, "\n");
    return file;
}
