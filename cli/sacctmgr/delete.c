// sacctmgr delete
#include "cli/sacctmgr/commands.h"
#include "cli/sacctmgr/draft.h"
#include "cli/sacctmgr/entries.h"

static void remove_associations(draft_t *draft, const book_t *leaving) {
    book_remove(&draft->book, leaving);
    AUTO_TEXTS char **moved = book_tidy_users(&draft->book, leaving);
    EACH(user, draft->listing.book.users) {
        if (!book_user(&draft->book, user->name)) {
            draft_list(draft, " Deleting users...", "  %s", user->name);
        }
    }
    EACH(name, moved) {
        draft_list(draft, " New default accounts...", "  U = %-9s A = %s", *name,
                   book_user(&draft->book, *name)->default_account);
    }
}

// With all that lies beneath them.
static bool delete_accounts(draft_t *draft, const clauses_t *clauses) {
    const book_t *book = &draft->book;
    AUTO_RECORD(book) leaving = {0};
    EACH(association, book->associations) {
        const association_t *named = book_account(book, association->account);
        while (named && !clauses_match_association(clauses, book, named)) {
            named = book_parent(book, named);
        }
        if (named && !named->parent) {
            return draft_reject(draft, " You are not allowed to remove the root account.");
        }
        if (named) {
            arrput(leaving.associations, association_copy(association));
        }
        if (named && association_is_account(association)) {
            draft_list(draft, " Deleting accounts...", "  %s", association->account);
        }
    }
    remove_associations(draft, &leaving);
    return true;
}

static bool delete_users(draft_t *draft, const clauses_t *clauses) {
    AUTO_RECORD(book) leaving = {0};
    EACH(association, draft->book.associations) {
        if (association_is_account(association) || !clauses_match_association(clauses, &draft->book, association)) {
            continue;
        }
        arrput(leaving.associations, association_copy(association));
        if (clauses_narrow_associations(clauses)) {
            draft_list(draft, " Deleting user associations...", "  C = %-10s A = %-10s U = %-9s%s%s",
                       draft->listing.cluster, association->account, association->user,
                       association->partition ? " P = " : "", text_or(association->partition, ""));
        }
    }
    remove_associations(draft, &leaving);
    return true;
}

static bool delete_qos(draft_t *draft, const clauses_t *clauses) {
    AUTO_RECORD(book) leaving = {0};
    EACH(qos, draft->listing.book.qos) {
        if (clauses_match_qos(clauses, qos)) {
            arrput(leaving.qos, qos_copy(qos));
            book_forget_qos(&draft->book, qos->name);
            draft_list(draft, " Deleting QOS(s)...", "  %s", qos->name);
        }
    }
    EACH(association, draft->book.associations) {
        if (book_qos(&leaving, association->default_qos)) {
            AUTO_FREE char *title = association_title(association);
            draft_reject(draft, " %s is the default QOS of %s: change that first.", association->default_qos, title);
        }
    }
    book_remove(&draft->book, &leaving);
    return !draft->error;
}

static bool delete_coordinators(draft_t *draft, const clauses_t *clauses) {
    EACH(user, draft->listing.book.users) {
        EACH(account, user->coordinates) {
            if (clauses_match_user(clauses, user) &&
                (!clauses->where.accounts || texts_contain(clauses->where.accounts, *account))) {
                texts_remove(&book_user(&draft->book, user->name)->coordinates, *account);
                draft_list(draft, " Removed Coordinators (sub accounts not listed)...", "  U = %-9s A = %-10s",
                           user->name, *account);
            }
        }
    }
    return true;
}

static bool delete_entries(draft_t *draft, const void *context) {
    static bool (*const ways[])(draft_t * draft, const clauses_t *clauses) = {
        [ENTITY_ACCOUNT] = delete_accounts,
        [ENTITY_COORDINATOR] = delete_coordinators,
        [ENTITY_QOS] = delete_qos,
        [ENTITY_USER] = delete_users,
    };
    const clauses_t *clauses = context;
    if (clauses_match_cluster(clauses, draft->listing.cluster) && !ways[clauses->entity](draft, clauses)) {
        return false;
    }
    return draft->report || draft_give_up(draft, " Nothing deleted");
}

bool manager_delete(manager_t *manager, const clauses_t *clauses) {
    if (!clauses_have_conditions(clauses)) {
        return manager_reject(" No conditions given to remove, not executing.");
    }
    return draft_commit(manager, delete_entries, clauses, "with the deletion");
}
