#include "cli/sacctmgr/entries.h"

association_t new_account(const char *name, const char *parent) {
    return (association_t){.account = text_copy(name), .parent = text_copy(parent), .shares = 1};
}

void account_complete(association_t *account) {
    if (!account->description) {
        account->description = text_copy(account->account);
    }
    if (!account->organization) {
        account->organization =
            text_copy(text_equal(account->parent, ROOT_ACCOUNT) ? account->account : account->parent);
    }
}

association_t *book_add_member(book_t *book, const char *account, const char *user, const char *partition) {
    if (!book_user(book, user)) {
        book_put_user(book, &(account_user_t){.name = text_copy(user), .default_account = text_copy(account)});
    }
    association_t member = {.account = text_copy(account), .user = text_copy(user), .shares = 1};
    member.partition = text_is_empty(partition) ? NULL : text_copy(partition);
    return book_put_association(book, &member);
}

static const char *some_account_of(const book_t *book, const char *user) {
    EACH(association, book->associations) {
        if (text_equal(association->user, user)) {
            return association->account;
        }
    }
    return NULL;
}

char **book_tidy_users(book_t *book, const book_t *removed) {
    char **moved = NULL;
    AUTO_RECORD(book) leaving = {0};
    EACH(association, removed->associations) {
        account_user_t *user = book_user(book, association->user);
        if (!user || !text_equal(user->default_account, association->account) ||
            book_has_member(book, user->default_account, user->name)) {
            continue;
        }
        text_set(&user->default_account, some_account_of(book, user->name));
        if (user->default_account) {
            arrput(moved, text_copy(user->name));
        } else {
            arrput(leaving.users, account_user_copy(user));
        }
    }
    book_remove(book, &leaving);
    EACH(user, book->users) {
        EACH(association, removed->associations) {
            if (user->coordinates && association_is_account(association)) {
                texts_remove(&user->coordinates, association->account);
            }
        }
    }
    return moved;
}

void book_forget_qos(book_t *book, const char *name) {
    AUTO_FREE char *added = text_format("+%s", name);
    AUTO_FREE char *removed = text_format("-%s", name);
    EACH(association, book->associations) {
        texts_remove(&association->qos, name);
        texts_remove(&association->qos, added);
        texts_remove(&association->qos, removed);
    }
    EACH(qos, book->qos) {
        texts_remove(&qos->preempts, name);
    }
}
