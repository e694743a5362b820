#include "cli/sacctmgr/columns.h"

#include <inttypes.h>
#include <string.h>

#include "cli/sacctmgr/limit_names.h"
#include "cli/show/accounts.h"
#include "common/accounts/caps.h"

#define READER(name)                                                        \
    static cell_t name##_of(const book_row_t *row, const column_t *column); \
    static cell_t name(const void *row, const column_t *column) {           \
        return name##_of(row, column);                                      \
    }                                                                       \
    static cell_t name##_of(const book_row_t *row, const column_t *column)

enum { FIRST_SITE_TRES_ID = 1001, BUILT_IN_TRES = 8 };

static const cell_t EMPTY = {0};

READER(read_limit) {
    const cap_t *caps = row->qos ? row->qos->caps : row->association ? row->association->caps : NULL;
    cap_kind_t kind = (cap_kind_t)column->role;
    if (cap_counts_tres(kind) && !column->otherwise) {
        return cell_taking_text(show_tres_caps(caps, kind, row->listing->tres, row->exact));
    }
    const cap_t *cap = caps_find(caps, kind, column->otherwise);
    if (!cap) {
        return EMPTY;
    }
    return row->exact || cap->tres ? cell_of_number(cap->value) : cell_taking_text(cap_format(cap, cap->value));
}

READER(read_association_text) {
    return row->association ? cell_of_text(*(char *const *)((const char *)row->association + column->offset)) : EMPTY;
}

READER(read_account) {
    const association_t *named = row->association ? row->association : row->account;
    return named ? cell_taking_text(text_format("%*s%s", (int)row->indent, "", named->account)) : EMPTY;
}

READER(read_user) {
    return cell_of_text(row->user ? row->user->name : row->association ? row->association->user : NULL);
}

READER(read_name) {
    const char *slash = row->tres ? strchr(row->tres, '/') : NULL;
    return row->qos    ? cell_of_text(row->qos->name)
           : row->user ? cell_of_text(row->user->name)
           : slash     ? cell_of_text(slash + 1)
                       : read_account(row, column);
}

READER(read_type) {
    return row->tres ? cell_taking_text(text_copy_part(row->tres, strcspn(row->tres, "/"))) : EMPTY;
}

READER(read_id) {
    EACH(name, row->listing->tres) {
        ptrdiff_t index = name - row->listing->tres;
        if (*name == row->tres) {
            return cell_of_number(index < BUILT_IN_TRES ? index + 1 : index - BUILT_IN_TRES + FIRST_SITE_TRES_ID);
        }
    }
    return row->qos ? cell_of_number(row->qos->id) : row->association ? cell_of_number(row->association->id) : EMPTY;
}

READER(read_parent_id) {
    const association_t *parent = row->association ? book_parent(&row->listing->book, row->association) : NULL;
    return row->association ? cell_of_number(parent ? parent->id : 0) : EMPTY;
}

READER(read_cluster) {
    return row->association ? cell_of_text(row->listing->cluster) : EMPTY;
}

READER(read_description) {
    return cell_of_text(row->qos ? row->qos->description : row->account ? row->account->description : NULL);
}

READER(read_organization) {
    return cell_of_text(row->account ? row->account->organization : NULL);
}

READER(read_shares) {
    return row->association ? cell_taking_text(show_shares(row->association->shares)) : EMPTY;
}

READER(read_priority) {
    bool has_one = row->association && row->association->has_priority;
    return row->qos ? cell_of_number(row->qos->priority) : has_one ? cell_of_number(row->association->priority) : EMPTY;
}

READER(read_qos) {
    return row->association ? cell_taking_text(texts_join(row->association->qos, ",")) : EMPTY;
}

READER(read_default_account) {
    return cell_of_text(row->user ? row->user->default_account : NULL);
}

READER(read_admin_level) {
    return row->user ? cell_of_text(admin_level_name(row->user->admin_level)) : EMPTY;
}

// A user's accounts, or an account's users.
READER(read_coordinators) {
    AUTO_ARRAY char **names = NULL;
    EACH(user, row->listing->book.users) {
        if (row->account && texts_contain(user->coordinates, row->account->account)) {
            arrput(names, user->name);
        }
    }
    return cell_taking_text(texts_join(row->user ? row->user->coordinates : names, ","));
}

READER(read_flags) {
    AUTO_ARRAY const char **names = NULL;
    for (size_t flag = 0; flag < qos_flag_enumeration()->count; flag++) {
        if (qos_has_flag(row->qos, flag)) {
            arrput(names, qos_flag_name(flag));
        }
    }
    return cell_taking_text(texts_join((char **)names, ","));
}

READER(read_preempts) {
    return row->qos ? cell_taking_text(texts_join(row->qos->preempts, ",")) : EMPTY;
}

READER(read_preempt_mode) {
    return row->qos ? cell_of_text(text_or(row->qos->preempt_mode, row->exact ? NULL : "cluster")) : EMPTY;
}

READER(read_grace_time) {
    return !row->qos    ? EMPTY
           : row->exact ? cell_of_number(row->qos->grace_time_s)
                        : cell_formatted(row->qos->grace_time_s, duration_format_full);
}

READER(read_exempt_time) {
    return row->qos && row->qos->preempt_exempt_s ? cell_formatted(row->qos->preempt_exempt_s, duration_format_full)
                                                  : EMPTY;
}

READER(read_fraction) {
    int64_t value = row->qos ? *(const int64_t *)((const char *)row->qos + column->offset) : 0;
    return value || (row->qos && column->offset == offsetof(qos_t, usage_factor))
               ? cell_formatted(value, show_millionths)
               : EMPTY;
}

#define ASSOCIATION_TEXT(member) read_association_text, .offset = offsetof(association_t, member)
#define FRACTION(member) read_fraction, .offset = offsetof(qos_t, member)
#define LIMIT_COLUMN(spellings, title, size, kind, tres) \
    {0, spellings, title, read_limit, .width = size, .role = kind, .otherwise = tres},

static const column_t columns[] = {
    {0, "Account Acct", "Account", read_account, .width = 10},
    {0, "User", "User", read_user, .width = 10},
    {0, "Name", "Name", read_name, .width = 10},
    {0, "Cluster", "Cluster", read_cluster, .width = 10},
    {0, "Partition", "Partition", ASSOCIATION_TEXT(partition), .width = 10},
    {0, "ParentName", "ParentName", ASSOCIATION_TEXT(parent), .width = 10},
    {0, "ParentID", "ParentID", read_parent_id, .width = 8},
    {0, "ID", "ID", read_id, .width = 6},
    {0, "Description Descr", "Descr", read_description, .width = 20},
    {0, "Organization", "Org", read_organization, .width = 20},
    {0, "Fairshare Share Shares", "Share", read_shares, .width = 9},
    {0, "Priority", "Priority", read_priority, .width = 10},
    {0, "QosLevel QOS", "QOS", read_qos, .width = 20},
    {0, "DefaultAccount", "Def Acct", read_default_account, .width = 10},
    {0, "DefaultQOS DefQOS", "Def QOS", ASSOCIATION_TEXT(default_qos), .width = 9},
    {0, "AdminLevel", "Admin", read_admin_level, .width = 9},
    {0, "Coordinators", "Coord Accounts", read_coordinators, .width = 20},
    {0, "Flags", "Flags", read_flags, .width = 20},
    {0, "GraceTime", "GraceTime", read_grace_time, .width = 10},
    {0, "Preempt", "Preempt", read_preempts, .width = 10},
    {0, "PreemptExemptTime", "PreemptExemptTime", read_exempt_time, .width = 19},
    {0, "PreemptMode", "PreemptMode", read_preempt_mode, .width = 11},
    {0, "UsageFactor", "UsageFactor", FRACTION(usage_factor), .width = 11},
    {0, "UsageThreshold", "UsageThres", FRACTION(usage_threshold), .width = 10},
    {0, "LimitFactor", "LimitFactor", FRACTION(limit_factor), .width = 11},
    {0, "Type", "Type", read_type, .width = 8},
    LIMIT_NAMES(LIMIT_COLUMN) //
    {0, "DefaultWCKey", "Def WCKey", column_read_constant, .width = 10},
    {0, "Comment", "Comment", column_read_constant, .width = 20},
    {0, "ControlHost", "ControlHost", column_read_constant, .width = 15},
    {0, "ControlPort", "ControlPort", column_read_constant, .width = 12},
    {0, "RPC", "RPC", column_read_constant, .width = 5},
};

const column_set_t book_columns = {columns, COUNT_OF(columns), .unknown_name = "Unknown field "};

char *book_row_text(const book_row_t *row, const char *name) {
    const column_t *column = column_find_name(&book_columns, name, strlen(name));
    AUTO_CELL cell = column->read(row, column);
    return text_copy(cell_text(&cell));
}
