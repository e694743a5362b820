// sacctmgr modify
#include "cli/sacctmgr/commands.h"
#include "cli/sacctmgr/draft.h"

// Found before any is changed, as a change can alter what others inherit.
static association_t **find_associations(const draft_t *draft, const clauses_t *clauses) {
    association_t **found = NULL;
    EACH(association, draft->book.associations) {
        bool is_of_kind = clauses->entity == ENTITY_CLUSTER
                              ? association_is_account(association) && !association->parent
                              : association_is_account(association) == (clauses->entity == ENTITY_ACCOUNT);
        if (is_of_kind && clauses_match_association(clauses, &draft->book, association)) {
            arrput(found, association);
        }
    }
    return found;
}

static void report_association(draft_t *draft, const association_t *association) {
    const char *cluster = draft->listing.cluster;
    if (association_is_account(association)) {
        draft_list(draft, " Modified account associations...", "  C = %-10s A = %s%s%s", cluster, association->account,
                   association->parent ? " of " : "", text_or(association->parent, ""));
    } else {
        draft_list(draft, " Modified user associations...", "  C = %-10s A = %-20s U = %-9s%s%s", cluster,
                   association->account, association->user, association->partition ? " P = " : "",
                   text_or(association->partition, ""));
    }
}

static bool modify_users(draft_t *draft, const clauses_t *clauses, association_t **found) {
    AUTO_RECORD(book) concerned = {0};
    EACH(association, found) {
        book_put_user(&concerned, &(account_user_t){.name = text_copy((*association)->user)});
    }
    EACH(named, concerned.users) {
        account_user_t *user = book_user(&draft->book, named->name);
        if (!draft_apply(draft, clauses, (subject_t){.user = user})) {
            return false;
        }
        if (!book_has_member(&draft->book, user->default_account, user->name)) {
            return draft_reject(draft, " Can't modify because %s isn't associated with new default account '%s'",
                                user->name, text_or(user->default_account, ""));
        }
        draft_list(draft, " Modified users...", "  %s", user->name);
    }
    return true;
}

static bool modify_associations(draft_t *draft, const clauses_t *clauses) {
    AUTO_ARRAY association_t **found = find_associations(draft, clauses);
    if (clauses_set_any(clauses, OF_USER) && !modify_users(draft, clauses, found)) {
        return false;
    }
    for (ptrdiff_t index = 0; clauses_set_any(clauses, OF_ACCOUNT) && index < arrlen(found); index++) {
        draft_list(draft, " Modified accounts...", "  %s", found[index]->account);
    }
    EACH(association, found) {
        if (!draft_apply(draft, clauses, (subject_t){.association = *association, .forgiven = &draft->forgiven})) {
            return false;
        }
        if (clauses_set_any(clauses, OF_ASSOCIATION)) {
            report_association(draft, *association);
        }
    }
    return true;
}

static bool modify_qos(draft_t *draft, const clauses_t *clauses) {
    EACH(qos, draft->book.qos) {
        if (!clauses_match_qos(clauses, qos)) {
            continue;
        }
        if (!draft_apply(draft, clauses, (subject_t){.qos = qos, .forgiven = &draft->forgiven})) {
            return false;
        }
        draft_list(draft, " Modified qos...", "  %s", qos->name);
    }
    return true;
}

static bool modify(draft_t *draft, const void *context) {
    const clauses_t *clauses = context;
    if (clauses_match_cluster(clauses, draft->listing.cluster) &&
        !(clauses->entity == ENTITY_QOS ? modify_qos : modify_associations)(draft, clauses)) {
        return false;
    }
    return draft->report || draft_give_up(draft, " Nothing modified");
}

bool manager_modify(manager_t *manager, const clauses_t *clauses) {
    if (!clauses->values) {
        return manager_reject(" You didn't give me anything to set");
    }
    return draft_commit(manager, modify, clauses, "with the modification");
}
