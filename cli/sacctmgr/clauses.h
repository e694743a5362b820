// What follows the entity in a command: conditions, after `where`, and values, after `set`.
#pragma once

#include "cli/sacctmgr/properties.h"

typedef enum {
    ENTITY_ACCOUNT,
    ENTITY_ASSOCIATION,
    ENTITY_CLUSTER,
    ENTITY_COORDINATOR,
    ENTITY_QOS,
    ENTITY_TRES,
    ENTITY_USER,
} entity_t;

typedef enum { TO_SHOW, TO_ADD, TO_MODIFY, TO_DELETE } purpose_t;

// An entry must match one element of each list that is not empty.
#define CONDITIONS_FIELDS(F)                                  \
    F(TEXTS, accounts, "In lower case, like all but users")   \
    F(TEXTS, users, "An empty one matches accounts")          \
    F(TEXTS, partitions, "Likewise")                          \
    F(TEXTS, clusters, "By name")                             \
    F(TEXTS, qos, "By name, or as associations list them")    \
    F(TEXTS, tres, "By name")                                 \
    F(TEXTS, ids, "Of associations or QOS")                   \
    F(TEXTS, parents, "Of accounts")                          \
    F(TEXTS, descriptions, "Of accounts or QOS")              \
    F(TEXTS, organizations, "Of accounts")                    \
    F(TEXTS, default_accounts, "Of users")                    \
    F(TEXTS, default_qos, "Of associations")                  \
    F(TEXTS, admin_levels, "Of users; they may be cut short") \
    F(TEXTS, preempt_modes, "Of QOS")
RECORD_TYPE(conditions, CONDITIONS_FIELDS);

typedef struct {
    entity_t entity;
    conditions_t where;
    assignment_t *values; // they borrow from the words
    char *format;
    bool with_associations;
    bool with_coordinators;
    bool with_subaccounts;
    bool without_inheritance;
    bool only_defaults;
    bool as_tree;
    bool ignored;
} clauses_t;

bool clauses_parse(purpose_t purpose, entity_t entity, char *const *words, clauses_t *clauses, char **error);
void clauses_clear(clauses_t *clauses);

bool clauses_have_conditions(const clauses_t *clauses);
// Whether some condition concerns a user's associations, and not just the user.
bool clauses_narrow_associations(const clauses_t *clauses);

// The owners whose keys can be set on the entity.
int entity_owners(entity_t entity);

// Sets each of the values that `subject` has an owner for.
bool clauses_apply(const clauses_t *clauses, subject_t subject, char **error);
// Whether one of the values is for such an owner.
bool clauses_set_any(const clauses_t *clauses, int owners);

bool clauses_match_cluster(const clauses_t *clauses, const char *cluster);
bool clauses_match_association(const clauses_t *clauses, const book_t *book, const association_t *association);
bool clauses_match_user(const clauses_t *clauses, const account_user_t *user);
bool clauses_match_qos(const clauses_t *clauses, const qos_t *qos);
