// account.change. The change is made to a copy of the book, which is then judged as a whole.
#include "common/accounts/soundness.h"
#include "controller/requests/officers.h"
#include "controller/state/accounts.h"

static bool check_no_jobs(const call_t *call, const book_t *after) {
    const account_table_t *table = &call->cluster->accounts;
    EACH(entry, table->associations) {
        if (entry->meter.submitted && !book_twin(after, &entry->record)) {
            AUTO_FREE char *title = association_title(&entry->record);
            return refuse_with_detail(call->problem, PROBLEM_ASSOCIATION_IN_USE, "%s has jobs in the queue", title);
        }
    }
    return true;
}

// Spares the controller the copying and judging of the book for those who can change nothing in it.
static bool check_standing(const call_t *call, const account_change_t *request) {
    const account_user_t *user = call_is_by_admin(call) ? NULL : sender_in_book(call->cluster, call->sender);
    bool about_one_user = arrlen(request->put.users) == 1 && !request->put.associations && !request->put.qos &&
                          book_is_empty(&request->remove);
    return call_is_by_admin(call) || (user && (user->coordinates || about_one_user)) ||
           refuse_with_hint(call->problem, PROBLEM_DENIED, "only operators and coordinators may do that");
}

bool handle_account_change(call_t *call, const account_change_t *request, nothing_t *reply) {
    const account_table_t *table = &call->cluster->accounts;
    if (!check_standing(call, request)) {
        return false;
    }
    if (request->edition != table->edition) {
        return refuse(call->problem, PROBLEM_BOOK_CHANGED);
    }
    AUTO_RECORD(book) after = book_copy(&table->book);
    AUTO_RECORD(book) put = book_copy(&request->put);
    AUTO_RECORD(book) forgiven = book_copy(&request->forgive);
    AUTO_FREE char *error = NULL;
    book_sort(&put);
    book_sort(&forgiven);
    book_remove(&after, &request->remove);
    book_put(&after, &put);
    if (!book_is_sound(&after, &error)) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_VALUE, "%s", error);
    }
    if (!call_may_change_book(call, request, &after) || !check_no_jobs(call, &after)) {
        return false;
    }
    if (!request->test_only) {
        accounts_replace(call->cluster, &after, &forgiven);
    }
    return true;
}
