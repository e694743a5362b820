// Finding and changing the entries of a book. Its lists are kept in order, and a change moves their elements.
#pragma once

#include "common/protocol/accounts.h"

// What a new cluster has: the account and the user root, and the QOS normal.
book_t book_of_new_cluster(void);
qos_t qos_named(const char *name);

// For a book that was put together in any order.
void book_sort(book_t *book);

// These return NULL if there is none. An account's own association has no user.
association_t *book_association(const book_t *book, const char *account, const char *user, const char *partition);
association_t *book_account(const book_t *book, const char *account);
account_user_t *book_user(const book_t *book, const char *name);
qos_t *book_qos(const book_t *book, const char *name);
association_t *book_twin(const book_t *book, const association_t *like);
association_t *book_parent(const book_t *book, const association_t *association);

// A growing array of the other QOS that `start` preempts, that those preempt, and so on.
const qos_t **book_qos_beneath(const book_t *book, const qos_t *start);

// For any partition.
bool book_has_member(const book_t *book, const char *account, const char *user);
// Whether the association is that account's, or lies beneath it. The book must have no circle.
bool book_is_within(const book_t *book, const association_t *association, const char *account);

// A growing array, with each account before its users and then the accounts beneath it.
const association_t **book_in_tree_order(const book_t *book);
// 0 for root.
int64_t book_depth(const book_t *book, const association_t *association);
// A growing array, in the order in which they were added.
const qos_t **book_qos_by_id(const book_t *book);

// Copies the entries of `part` in, each in place of any with the same names; or removes those.
void book_put(book_t *book, const book_t *part);
void book_remove(book_t *book, const book_t *part);
// The same for one entry, which is taken. They return its new place.
association_t *book_put_association(book_t *book, association_t *association);
account_user_t *book_put_user(book_t *book, account_user_t *user);
qos_t *book_put_qos(book_t *book, qos_t *qos);

// Adds to `put` and `remove` what turns the one book into the other.
void book_compare(const book_t *before, const book_t *after, book_t *put, book_t *remove);
bool book_is_empty(const book_t *book);

// A copy with what it inherits: the limits that are not a group's, the priority, and QOS as a plain list.
association_t association_in_force(const book_t *book, const association_t *association);

// "account chem", "user ann in account chem"
char *association_title(const association_t *association);

static inline bool association_is_account(const association_t *association) {
    return text_is_empty(association->user);
}

static inline bool qos_has_flag(const qos_t *qos, qos_flag_t flag) {
    return qos && (qos->flags >> flag & 1);
}
