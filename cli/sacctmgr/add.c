// sacctmgr add
#include <string.h>

#include "cli/sacctmgr/commands.h"
#include "cli/sacctmgr/draft.h"
#include "cli/sacctmgr/entries.h"

#define NOTHING_NEW " Nothing new added."

// Ends the report with the values that were given, or gives up if nothing has been added.
static bool conclude(draft_t *draft, const clauses_t *clauses, bool added_some) {
    if (clauses->values) {
        draft_say(draft, " Settings");
    }
    EACH(value, clauses->values) {
        const char *names = property_find(value->key, entity_owners(clauses->entity))->names;
        draft_say(draft, "  %-15.*s %.1s= %s", (int)strcspn(names, " "), names, &value->sign, value->value);
    }
    return added_some || draft_give_up(draft, NOTHING_NEW);
}

static bool check_cluster(draft_t *draft, const clauses_t *clauses) {
    EACH(name, clauses->where.clusters) {
        if (!text_equal(*name, draft->listing.cluster)) {
            return draft_reject(draft, " This cluster '%s' doesn't exist: this one is named %s.", *name,
                                draft->listing.cluster);
        }
    }
    return true;
}

static bool add_accounts(draft_t *draft, const void *context) {
    const clauses_t *clauses = context;
    if (!clauses->where.accounts) {
        return draft_reject(draft, " Need name of account to add.");
    }
    draft_say(draft, " Adding Account(s)");
    bool added_some = false;
    EACH(name, clauses->where.accounts) {
        AUTO_RECORD(association) account = new_account(*name, ROOT_ACCOUNT);
        if (!check_cluster(draft, clauses) || !draft_apply(draft, clauses, (subject_t){.association = &account})) {
            return false;
        }
        if (!book_account(&draft->book, account.parent)) {
            draft_reject(draft, " Parent account '%s' doesn't exist on cluster %s", text_or(account.parent, ""),
                         draft->listing.cluster);
            draft_reject(draft, "        Contact your admin to add this account.");
            return draft_reject(draft, " No associations created.");
        }
        if (!book_account(&draft->book, *name)) {
            account_complete(&account);
            book_put_association(&draft->book, &account);
            draft_say(draft, "  %s", *name);
            added_some = true;
        }
    }
    return conclude(draft, clauses, added_some);
}

static bool check_accounts(draft_t *draft, char *const *accounts) {
    EACH(account, accounts) {
        if (!book_account(&draft->book, *account)) {
            draft_reject(draft, " This account '%s' doesn't exist.", *account);
            draft_reject(draft, "        Contact your admin to add this account.");
            return draft_reject(draft, " No associations or wckeys created.");
        }
    }
    return true;
}

static bool add_user(draft_t *draft, const clauses_t *clauses, const char *user, char *const *accounts,
                     bool *added_some) {
    char *const *partitions = clauses->where.partitions;
    EACH(account, accounts) {
        for (ptrdiff_t index = 0; index < MAX(1, arrlen(partitions)); index++) {
            const char *partition = partitions ? partitions[index] : NULL;
            if (book_association(&draft->book, *account, user, partition)) {
                continue;
            }
            association_t *member = book_add_member(&draft->book, *account, user, partition);
            if (!draft_apply(draft, clauses,
                             (subject_t){.association = member, .user = book_user(&draft->book, user)})) {
                return false;
            }
            draft_say(draft, "  U = %-9s A = %-10s C = %-10s%s%s", user, *account, draft->listing.cluster,
                      partition ? " P = " : "", text_or(partition, ""));
            *added_some = true;
        }
    }
    return true;
}

static bool add_users(draft_t *draft, const void *context) {
    const clauses_t *clauses = context;
    AUTO_RECORD(account_user) pattern = {0};
    AUTO_TEXTS char **accounts = texts_copy(clauses->where.accounts);
    if (!check_cluster(draft, clauses) || !draft_apply(draft, clauses, (subject_t){.user = &pattern})) {
        return false;
    }
    if (pattern.default_account && !accounts) {
        arrput(accounts, text_copy(pattern.default_account));
    }
    if (!clauses->where.users || texts_contain(clauses->where.users, "") || !accounts) {
        return draft_reject(draft, accounts ? " Need name of user to add." : " Need name of account to add user to.");
    }
    if (!check_accounts(draft, accounts)) {
        return false;
    }
    EACH(user, clauses->where.users) {
        if (!book_user(&draft->book, *user)) {
            draft_list(draft, " Adding User(s)", "  %s", *user);
        }
    }
    draft_say(draft, " Associations =");
    bool added_some = false;
    EACH(user, clauses->where.users) {
        if (!add_user(draft, clauses, *user, accounts, &added_some)) {
            return false;
        }
    }
    return conclude(draft, clauses, added_some);
}

static bool add_qos(draft_t *draft, const void *context) {
    const clauses_t *clauses = context;
    if (!clauses->where.qos) {
        return draft_reject(draft, " Need name of qos to add.");
    }
    draft_say(draft, " Adding QOS(s)");
    bool added_some = false;
    EACH(name, clauses->where.qos) {
        AUTO_RECORD(qos) qos = qos_named(*name);
        if (!draft_apply(draft, clauses, (subject_t){.qos = &qos})) {
            return false;
        }
        if (!book_qos(&draft->book, *name)) {
            book_put_qos(&draft->book, &qos);
            draft_say(draft, "  %s", *name);
            added_some = true;
        }
    }
    return conclude(draft, clauses, added_some);
}

static bool add_coordinators(draft_t *draft, const void *context) {
    const conditions_t *where = &((const clauses_t *)context)->where;
    if (!where->users || !where->accounts) {
        return draft_reject(draft, " You need to specify both Account= and Names= here.");
    }
    draft_say(draft, " Adding Coordinator User(s)");
    EACH(name, where->users) {
        account_user_t *user = book_user(&draft->book, *name);
        if (!user) {
            return draft_reject(draft, " You specified a non-existent user '%s'.", *name);
        }
        EACH(account, where->accounts) {
            texts_remove(&user->coordinates, *account);
            arrput(user->coordinates, text_copy(*account));
        }
        texts_sort(user->coordinates);
        draft_say(draft, "  %s", *name);
    }
    draft_say(draft, " To Account(s) and all sub-accounts");
    EACH(account, where->accounts) {
        draft_say(draft, "  %s", *account);
    }
    return true;
}

static bool add_cluster(draft_t *draft, const void *context) {
    const char *own = draft->listing.cluster;
    if (!clauses_match_cluster(context, own)) {
        return draft_reject(draft, " Jitney keeps the accounts of one cluster, which ClusterName names %s.", own);
    }
    AUTO_FREE char *line = text_format(" This cluster %s already exists.  Not adding.", own);
    return draft_give_up(draft, line);
}

bool manager_add(manager_t *manager, const clauses_t *clauses) {
    static const struct {
        edit_t *edit;
        const char *doing;
    } ways[] = {
        [ENTITY_ACCOUNT] = {add_accounts, "adding accounts"},
        [ENTITY_CLUSTER] = {add_cluster, "adding clusters"},
        [ENTITY_COORDINATOR] = {add_coordinators, "adding coordinator"},
        [ENTITY_QOS] = {add_qos, "adding QOS"},
        [ENTITY_USER] = {add_users, "adding users"},
    };
    return draft_commit(manager, ways[clauses->entity].edit, clauses, ways[clauses->entity].doing);
}
