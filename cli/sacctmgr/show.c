// sacctmgr show
#include <string.h>

#include "cli/sacctmgr/columns.h"
#include "cli/sacctmgr/commands.h"
#include "cli/show/accounts.h"

enum { TREE_WIDTH = 20 };

typedef struct {
    const clauses_t *clauses;
    const account_listing_t *listing;
    const ruled_style_t *style;
    layout_t layout;
    bool with_associations;
} display_t;

static void print(const display_t *display, book_row_t row) {
    AUTO_RECORD(association) in_force = {0};
    if (row.association && !display->clauses->without_inheritance) {
        in_force = association_in_force(&display->listing->book, row.association);
        row.association = &in_force;
    }
    row.listing = display->listing;
    ruled_print_row(&display->layout, display->style, &row, stdout);
}

static bool matches(const display_t *display, const association_t *association) {
    return clauses_match_association(display->clauses, &display->listing->book, association);
}

static void print_associations(const display_t *display) {
    const book_t *book = &display->listing->book;
    AUTO_ARRAY const association_t **order = book_in_tree_order(book);
    AUTO_ARRAY int64_t *depths = NULL;
    EACH(association, order) {
        bool is_shown = matches(display, *association);
        int64_t indent = tree_indent(&depths, book_depth(book, *association), is_shown);
        if (is_shown) {
            print(display, (book_row_t){.association = *association, .indent = display->clauses->as_tree ? indent : 0});
        }
    }
}

static void print_accounts(const display_t *display) {
    const book_t *book = &display->listing->book;
    const association_t *printed = NULL;
    EACH(association, book->associations) {
        const association_t *account = book_account(book, association->account);
        if (matches(display, association) && (display->with_associations || account != printed)) {
            print(display,
                  (book_row_t){.account = account, .association = display->with_associations ? association : NULL});
            printed = account;
        }
    }
}

static void print_users(const display_t *display) {
    const book_t *book = &display->listing->book;
    AUTO_FREE const association_t ***by_user = memory_allocate(arrlenu(book->users) * sizeof *by_user);
    EACH(association, book->associations) {
        const account_user_t *user = book_user(book, association->user);
        if (user && matches(display, association)) {
            arrput(by_user[user - book->users], association);
        }
    }
    EACH(user, book->users) {
        AUTO_ARRAY const association_t **own = by_user[user - book->users];
        if (!display->with_associations && clauses_match_user(display->clauses, user) &&
            (own || !clauses_narrow_associations(display->clauses))) {
            print(display, (book_row_t){.user = user});
        }
        for (ptrdiff_t index = 0; display->with_associations && index < arrlen(own); index++) {
            print(display, (book_row_t){.user = user, .association = own[index]});
        }
    }
}

static void print_qos(const display_t *display) {
    AUTO_ARRAY const qos_t **order = book_qos_by_id(&display->listing->book);
    EACH(qos, order) {
        if (clauses_match_qos(display->clauses, *qos)) {
            print(display, (book_row_t){.qos = *qos});
        }
    }
}

static void print_cluster(const display_t *display) {
    const association_t *root = book_account(&display->listing->book, ROOT_ACCOUNT);
    print(display, (book_row_t){.association = root ? root : &(association_t){.account = ROOT_ACCOUNT}});
}

static void print_tres(const display_t *display) {
    char *const *wanted = display->clauses->where.tres;
    EACH(name, display->listing->tres) {
        const char *slash = strchr(*name, '/');
        if (!wanted || texts_contain(wanted, *name) || (slash && texts_contain(wanted, slash + 1))) {
            print(display, (book_row_t){.tres = *name});
        }
    }
}

static const struct {
    void (*print)(const display_t *display);
    const char *format;
    const char *association_format; // follows that, with associations
} views[] = {
    [ENTITY_ACCOUNT] = {print_accounts, "Account,Descr,Org",
                        "Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,"
                        "GrpCPUMins,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS"},
    [ENTITY_ASSOCIATION] =
        {print_associations,
         "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,"
         "MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins",
         ""},
    [ENTITY_CLUSTER] = {print_cluster,
                        "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,"
                        "MaxWall,QOS,DefaultQOS",
                        ""},
    [ENTITY_QOS] =
        {print_qos,
         "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags,UsageThres,UsageFactor,GrpTRES,"
         "GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,"
         "MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES",
         ""},
    [ENTITY_TRES] = {print_tres, "Type,Name%15,ID", ""},
    [ENTITY_USER] =
        {print_users, "User,DefaultAccount,Admin",
         "Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,"
         "DefaultQOS"},
};

static bool lay_out(display_t *display) {
    const clauses_t *clauses = display->clauses;
    AUTO_FREE char *usual = text_format("%s,%s,%s", views[clauses->entity].format,
                                        display->with_associations ? views[clauses->entity].association_format : "",
                                        clauses->with_coordinators ? "Coordinators" : "");
    AUTO_FREE char *error = NULL;
    if (!ruled_add_columns(&display->layout, &book_columns, text_or(clauses->format, usual), &error)) {
        return manager_reject("%s", error);
    }
    EACH(slot, display->layout.slots) {
        if (clauses->as_tree && slot->column == book_columns.columns) {
            *slot = (slot_t){slot->column, slot->width == (size_t)slot->column->width ? TREE_WIDTH : slot->width, false,
                             NULL};
        }
    }
    return true;
}

bool manager_show(manager_t *manager, const clauses_t *clauses) {
    AUTO_RECORD(account_listing) listing = {0};
    display_t display = {
        clauses, &listing, &manager->style, {0}, manager->with_associations || clauses->with_associations};
    bool good = lay_out(&display) && manager_fetch(manager, &listing);
    if (good) {
        ruled_print_heading(&display.layout, display.style, stdout);
    }
    if (good && clauses_match_cluster(clauses, listing.cluster)) {
        views[clauses->entity].print(&display);
    }
    layout_clear(&display.layout);
    return good;
}
