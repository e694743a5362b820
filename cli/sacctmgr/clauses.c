#include "cli/sacctmgr/clauses.h"

#include <inttypes.h>
#include <string.h>

#define LIST(member) offsetof(conditions_t, member)
#define FOR(entity) (1 << ENTITY_##entity)

enum { IN_TREE = FOR(ACCOUNT) | FOR(ASSOCIATION) | FOR(USER) };

// A condition that an entity lacks is refused, or `delete` would take it to match everything.
static const struct {
    const char *names;
    size_t offset;
    int entities;
    bool says_where_to_add;
} keys[] = {
    {"Accounts Acct", LIST(accounts), IN_TREE | FOR(COORDINATOR), true},
    {"Users", LIST(users), IN_TREE | FOR(COORDINATOR), true},
    {"Clusters", LIST(clusters), ~0, true},
    {"Partitions", LIST(partitions), FOR(ASSOCIATION) | FOR(USER), true},
    {"Parents", LIST(parents), FOR(ACCOUNT) | FOR(ASSOCIATION), false},
    {"QosLevel QOS", LIST(qos), IN_TREE | FOR(QOS), false},
    {"Ids", LIST(ids), IN_TREE | FOR(QOS), false},
    {"Descriptions", LIST(descriptions), FOR(ACCOUNT) | FOR(QOS), false},
    {"Organizations", LIST(organizations), FOR(ACCOUNT), false},
    {"DefaultAccount", LIST(default_accounts), FOR(USER), false},
    {"DefaultQOS DefQOS", LIST(default_qos), IN_TREE, false},
    {"AdminLevel", LIST(admin_levels), FOR(USER), false},
    {"PreemptMode", LIST(preempt_modes), FOR(QOS), false},
};

static const size_t name_lists[] = {
    [ENTITY_ACCOUNT] = LIST(accounts),  [ENTITY_ASSOCIATION] = LIST(ids), [ENTITY_CLUSTER] = LIST(clusters),
    [ENTITY_COORDINATOR] = LIST(users), [ENTITY_QOS] = LIST(qos),         [ENTITY_TRES] = LIST(tres),
    [ENTITY_USER] = LIST(users),
};

static const struct {
    keyword_t keyword;
    size_t offset;
} switches[] = {
    {{"WithAssociations", 5}, offsetof(clauses_t, with_associations)},
    {{"WithCoordinators", 5}, offsetof(clauses_t, with_coordinators)},
    {{"WithSubAccounts", 5}, offsetof(clauses_t, with_subaccounts)},
    {{"WithDeleted", 5}, offsetof(clauses_t, ignored)}, // what is deleted is gone
    {{"WithRawQOSLevel", 5}, offsetof(clauses_t, without_inheritance)},
    {{"WOPLimits", 4}, offsetof(clauses_t, without_inheritance)},
    {{"WOPInfo", 4}, offsetof(clauses_t, without_inheritance)},
    {{"OnlyDefaults", 5}, offsetof(clauses_t, only_defaults)},
    {{"Tree", 4}, offsetof(clauses_t, as_tree)},
};

static void add_names(conditions_t *where, size_t offset, const char *value) {
    char ***list = (char ***)((char *)where + offset);
    bool keeps_case = offset == LIST(users) || offset == LIST(partitions);
    AUTO_FREE char *text = keeps_case ? text_copy(value) : text_lower(value);
    AUTO_TEXTS char **names = text_split(text, ",");
    if (!names) {
        arrput(*list, text_copy(""));
    }
    EACH(name, names) {
        if (!texts_contain(*list, *name)) {
            arrput(*list, text_copy(*name));
        }
    }
}

static bool take_condition(purpose_t purpose, const assignment_t *word, clauses_t *clauses) {
    if (word->sign) {
        return false;
    }
    __typeof__(&*switches) found = purpose == TO_SHOW && !word->value ? FIND_KEYWORD(switches, word->key) : NULL;
    if (found) {
        *(bool *)((char *)clauses + found->offset) = true;
        return true;
    }
    if (!word->value || spellings_match("Names", word->key, false)) {
        add_names(&clauses->where, name_lists[clauses->entity], word->value ? word->value : word->key);
        return true;
    }
    if (purpose == TO_SHOW && spellings_match("Format", word->key, false)) {
        text_append(&clauses->format, "%s,", word->value);
        return true;
    }
    for (size_t row = 0; row < COUNT_OF(keys); row++) {
        if ((keys[row].entities >> clauses->entity & 1) && (purpose != TO_ADD || keys[row].says_where_to_add) &&
            spellings_match(keys[row].names, word->key, false)) {
            add_names(&clauses->where, keys[row].offset, word->value);
            return true;
        }
    }
    return false;
}

// Scripts often leave quotes on a value for sacctmgr to take off.
static void strip_quotes(char *word) {
    char *value = strchr(word, '=');
    size_t length = value ? strlen(++value) : 0;
    if (length >= 2 && strchr("'\"", *value) && value[length - 1] == *value) {
        memmove(value, value + 1, length - 2);
        value[length - 2] = '\0';
    }
}

bool clauses_parse(purpose_t purpose, entity_t entity, char *const *words, clauses_t *clauses, char **error) {
    clauses->entity = entity;
    bool setting = false;
    EACH(word, words) {
        if (strcasecmp(*word, "where") == 0 || (strcasecmp(*word, "set") == 0 && purpose != TO_DELETE)) {
            setting = strcasecmp(*word, "set") == 0 && purpose == TO_MODIFY;
            continue;
        }
        strip_quotes(*word);
        assignment_t assignment = assignment_parse(*word);
        if (!setting && take_condition(purpose, &assignment, clauses)) {
            free(assignment.key);
            continue;
        }
        arrput(clauses->values, assignment);
        if (!setting && purpose != TO_ADD) {
            return fail(error, "Unknown condition: %s%s", *word,
                        purpose == TO_MODIFY ? "; the values to change come after `set`" : "");
        }
    }
    return clauses_apply(clauses, (subject_t){0}, error);
}

void clauses_clear(clauses_t *clauses) {
    conditions_clear(&clauses->where);
    assignments_free(&clauses->values);
    free(clauses->format);
}

bool clauses_have_conditions(const clauses_t *clauses) {
    return !record_equal(conditions_type(), &clauses->where, &(conditions_t){0});
}

bool clauses_narrow_associations(const clauses_t *clauses) {
    const conditions_t *where = &clauses->where;
    return where->accounts || where->partitions || where->qos || where->ids || where->default_qos;
}

int entity_owners(entity_t entity) {
    static const int owners[] = {
        [ENTITY_ACCOUNT] = OF_ACCOUNT | OF_ASSOCIATION,
        [ENTITY_CLUSTER] = OF_ASSOCIATION,
        [ENTITY_QOS] = OF_QOS,
        [ENTITY_USER] = OF_USER | OF_ASSOCIATION,
    };
    return owners[entity];
}

bool clauses_apply(const clauses_t *clauses, subject_t subject, char **error) {
    EACH(value, clauses->values) {
        if (!property_assign(value, entity_owners(clauses->entity), subject, error)) {
            return false;
        }
    }
    return true;
}

bool clauses_set_any(const clauses_t *clauses, int owners) {
    EACH(value, clauses->values) {
        if (property_find(value->key, entity_owners(clauses->entity))->owners & owners) {
            return true;
        }
    }
    return false;
}

static bool is_among(char *const *list, const char *text) {
    return !list || texts_contain(list, text);
}

static bool id_is_among(char *const *ids, int64_t id) {
    AUTO_FREE char *text = ids ? text_format("%" PRId64, id) : NULL;
    return is_among(ids, text);
}

bool clauses_match_cluster(const clauses_t *clauses, const char *cluster) {
    return is_among(clauses->where.clusters, cluster) || texts_contain(clauses->where.clusters, "all");
}

static bool match_account(const clauses_t *clauses, const book_t *book, const association_t *association) {
    EACH(account, clauses->where.accounts) {
        if (clauses->with_subaccounts && book_is_within(book, association, *account)) {
            return true;
        }
    }
    const association_t *account = book_account(book, association->account);
    return is_among(clauses->where.accounts, association->account) &&
           is_among(clauses->where.parents, account ? account->parent : NULL) &&
           is_among(clauses->where.descriptions, account ? account->description : NULL) &&
           is_among(clauses->where.organizations, account ? account->organization : NULL);
}

static bool match_inherited(const conditions_t *where, const book_t *book, const association_t *association) {
    if (!where->qos && !where->default_qos) {
        return true;
    }
    AUTO_RECORD(association) in_force = association_in_force(book, association);
    bool has_qos = !where->qos;
    EACH(name, where->qos) {
        has_qos |= texts_contain(in_force.qos, *name);
    }
    return has_qos && is_among(where->default_qos, in_force.default_qos);
}

bool clauses_match_association(const clauses_t *clauses, const book_t *book, const association_t *association) {
    const conditions_t *where = &clauses->where;
    const account_user_t *user = book_user(book, association->user);
    return is_among(where->users, association->user) && is_among(where->partitions, association->partition) &&
           id_is_among(where->ids, association->id) && match_account(clauses, book, association) &&
           (!clauses->only_defaults || (user && text_equal(user->default_account, association->account))) &&
           (!user || clauses_match_user(clauses, user)) && match_inherited(where, book, association);
}

bool clauses_match_user(const clauses_t *clauses, const account_user_t *user) {
    const conditions_t *where = &clauses->where;
    bool has_level = !where->admin_levels;
    EACH(level, where->admin_levels) {
        has_level |= spellings_match(admin_level_name(user->admin_level), *level, false);
    }
    return has_level && is_among(where->users, user->name) && is_among(where->default_accounts, user->default_account);
}

bool clauses_match_qos(const clauses_t *clauses, const qos_t *qos) {
    const conditions_t *where = &clauses->where;
    return is_among(where->qos, qos->name) && id_is_among(where->ids, qos->id) &&
           is_among(where->descriptions, qos->description) &&
           is_among(where->preempt_modes, text_or(qos->preempt_mode, "cluster"));
}
