// The keys that add, modify and load can set.
#pragma once

#include "cli/scontrol/words.h"
#include "common/accounts/book.h"

// What has a key.
typedef enum {
    OF_ACCOUNT = 1 << 0,     // an account, apart from its limits
    OF_ASSOCIATION = 1 << 1, // an account's or a user's
    OF_USER = 1 << 2,
    OF_QOS = 1 << 3,
} owner_t;

// Where values go. A key whose owner is NULL here is passed over.
typedef struct {
    association_t *association;
    account_user_t *user;
    qos_t *qos;
    book_t *forgiven; // gains what RawUsage=0 is set for
} subject_t;

typedef struct property property_t;

struct property {
    const char *names; // its spellings, with blanks between; the first may be cut short
    int owners;
    bool (*set)(const property_t *property, const assignment_t *assignment, subject_t subject,
                char **error); // NULL if it is not built
    cap_kind_t kind;
    const char *tres;
};

// NULL if none of these owners has such a key.
const property_t *property_find(const char *key, int owners);

// Finds the key, and sets it.
bool property_assign(const assignment_t *assignment, int owners, subject_t subject, char **error);

// Whether `word` is one of the blank-separated spellings or, unless `exactly`, begins the first; in any letter case.
bool spellings_match(const char *spellings, const char *word, bool exactly);

// A list of texts, from a value with commas.
char **names_in_lower_case(const char *value);

// Names what the QOS or association has that is kept, and has no effect; NULL if nothing.
char *subject_idle_keys(subject_t subject);
