// account.list
#include "controller/requests/officers.h"
#include "controller/state/billing.h"
#include "controller/state/privacy.h"

bool handle_account_list(call_t *call, const nothing_t *request, account_listing_t *reply) {
    const cluster_t *cluster = call->cluster;
    const book_t *book = &cluster->accounts.book;
    const account_user_t *own = sender_in_book(cluster, call->sender);
    AUTO_FREE bool *among_accounts = call_sees_associations(call, PRIVATE_ACCOUNTS);
    AUTO_FREE bool *among_users = call_sees_associations(call, PRIVATE_USERS);
    EACH(association, book->associations) {
        ptrdiff_t index = association - book->associations;
        if (among_accounts[index] && (association_is_account(association) || among_users[index])) {
            arrput(reply->book.associations, association_copy(association));
        }
    }
    bool sees_users = may_see(cluster, call->sender, PRIVATE_USERS, NO_UID) || (own && own->coordinates);
    bool sees_accounts = may_see(cluster, call->sender, PRIVATE_ACCOUNTS, NO_UID);
    EACH(user, book->users) {
        if (!sees_users && user != own) {
            continue;
        }
        arrput(reply->book.users, account_user_copy(user));
        if (!sees_accounts && !(own && own->coordinates) && user != own) {
            text_set(&arrlast(reply->book.users).default_account, NULL);
            texts_free(&arrlast(reply->book.users).coordinates);
        }
    }
    EACH(qos, book->qos) {
        arrput(reply->book.qos, qos_copy(qos));
    }
    reply->edition = cluster->accounts.edition;
    reply->cluster = text_copy(cluster->conf.settings.node.cluster_name);
    reply->tres = totals_names(cluster);
    return true;
}
