// The rights that the book of accounts gives: AdminLevel, and coordinating an account.
#pragma once

#include "controller/requests/call.h"

// The name that the book would know the sender by, and its entry there; NULL if there is none.
char *sender_name(const cluster_t *cluster, const sender_t *sender);
const account_user_t *sender_in_book(const cluster_t *cluster, const sender_t *sender);

// It counts only on the head and on hosts whose root is an administrator, as root elsewhere could borrow it.
admin_level_t sender_level(const cluster_t *cluster, const sender_t *sender);

// Whether the association lies in or beneath an account that `user`, which may be NULL, coordinates.
bool user_coordinates(const book_t *book, const account_user_t *user, const association_t *association);
bool call_coordinates_job(const call_t *call, const job_t *job);

// For each of the book's associations, whether PrivateData of this kind lets the sender see it: the sender's own, the
// accounts above those, and all that the sender coordinates. The caller frees it.
bool *call_sees_associations(const call_t *call, private_kind_t kind);

// Whether the sender may make the change, which leads to the sound book `after`.
bool call_may_change_book(const call_t *call, const account_change_t *change, const book_t *after);
