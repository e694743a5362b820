#include "controller/requests/officers.h"

#include "common/accounts/caps.h"
#include "controller/state/privacy.h"

char *sender_name(const cluster_t *cluster, const sender_t *sender) {
    if (sender->role != ROLE_USER && sender->role != ROLE_ADMIN) {
        return NULL;
    }
    const identity_t *identity = cluster->world.identify(cluster->world.context, sender->uid, sender->gid);
    return job_owner_name(&(job_t){.uid = sender->uid, .user = identity->user});
}

const account_user_t *sender_in_book(const cluster_t *cluster, const sender_t *sender) {
    AUTO_FREE char *name = sender_name(cluster, sender);
    return book_user(&cluster->accounts.book, name);
}

admin_level_t sender_level(const cluster_t *cluster, const sender_t *sender) {
    if (sender->role == ROLE_ADMIN) {
        return LEVEL_ADMINISTRATOR;
    }
    bool may_count = cluster->accounts.has_officers && (text_is_empty(sender->host) || sender->admin_host);
    const account_user_t *user = may_count ? sender_in_book(cluster, sender) : NULL;
    return user ? user->admin_level : LEVEL_NONE;
}

// The highest such account, or NULL.
static const association_t *domain_of(const book_t *book, const account_user_t *user,
                                      const association_t *association) {
    const association_t *domain = NULL;
    for (; user && user->coordinates && association; association = book_parent(book, association)) {
        domain = texts_contain(user->coordinates, association->account) ? association : domain;
    }
    return domain;
}

bool user_coordinates(const book_t *book, const account_user_t *user, const association_t *association) {
    return domain_of(book, user, association);
}

bool call_coordinates_job(const call_t *call, const job_t *job) {
    const account_table_t *table = &call->cluster->accounts;
    return table->has_officers && user_coordinates(&table->book, sender_in_book(call->cluster, call->sender),
                                                   book_account(&table->book, job->request.account));
}

bool *call_sees_associations(const call_t *call, private_kind_t kind) {
    const book_t *book = &call->cluster->accounts.book;
    const account_user_t *user = sender_in_book(call->cluster, call->sender);
    bool sees_all = may_see(call->cluster, call->sender, kind, NO_UID);
    bool *seen = memory_allocate(arrlenu(book->associations) * sizeof *seen);
    EACH(association, book->associations) {
        bool is_own = user && text_equal(association->user, user->name);
        seen[association - book->associations] |= sees_all || user_coordinates(book, user, association);
        for (const association_t *above = association; is_own && above; above = book_parent(book, above)) {
            seen[above - book->associations] = true;
        }
    }
    return seen;
}

typedef struct {
    const book_t *before;
    const book_t *after;
    const account_user_t *user; // the sender
    problem_t *problem;
} review_t;

// A coordinator manages what lies beneath an account, and not the account's own limits and share.
static bool check_reach(const review_t *review, const book_t *book, const association_t *like) {
    const association_t *association = book_twin(book, like);
    if (!association || user_coordinates(book, review->user, book_parent(book, association))) {
        return true;
    }
    AUTO_FREE char *title = association_title(association);
    return refuse_with_hint(review->problem, PROBLEM_DENIED,
                            "only an operator, or a coordinator of an account above it, may change %s", title);
}

static bool cap_is_new(const association_t *old, const cap_t *cap) {
    const cap_t *before = old ? caps_find(old->caps, cap->kind, cap->tres) : NULL;
    return !before || before->value != cap->value;
}

// Nor may a coordinator give more than that account has.
static bool check_generosity(const review_t *review, const association_t *like) {
    const association_t *changed = book_twin(review->after, like);
    const association_t *old = book_twin(review->before, like);
    AUTO_RECORD(association) given = association_in_force(review->after, changed);
    AUTO_RECORD(association) had = old ? association_in_force(review->before, old) : (association_t){0};
    AUTO_RECORD(association)
    most = association_in_force(review->after, domain_of(review->after, review->user, changed));
    const char *excess = given.priority > MAX(most.priority, had.priority) ? "Priority" : NULL;
    EACH(cap, changed->caps) {
        const cap_t *ceiling = caps_find(most.caps, cap->kind, cap->tres);
        excess = ceiling && cap->value > ceiling->value && cap_is_new(old, cap) ? cap_kind_name(cap->kind) : excess;
    }
    EACH(name, given.qos) {
        excess = texts_contain(most.qos, *name) || texts_contain(had.qos, *name) ? excess : "QOS";
    }
    return !excess || refuse_with_hint(review->problem, PROBLEM_DENIED,
                                       "a coordinator cannot give more %s than account %s has", excess, most.account);
}

static bool coordinates_account(const review_t *review, const char *account) {
    return user_coordinates(review->before, review->user, book_account(review->before, account)) ||
           user_coordinates(review->after, review->user, book_account(review->after, account));
}

static bool coordinates_those_missing(const review_t *review, char *const *accounts, char *const *others) {
    EACH(account, accounts) {
        if (!texts_contain(others, *account) && !coordinates_account(review, *account)) {
            return false;
        }
    }
    return true;
}

// A user who comes or goes has associations that do too, and those are checked.
static bool check_user(const review_t *review, const char *name) {
    static const account_user_t nobody = {0};
    const account_user_t *old = book_user(review->before, name);
    const account_user_t *changed = book_user(review->after, name);
    bool keeps_default = !old || !changed || text_equal(old->default_account, changed->default_account) ||
                         old == review->user || coordinates_account(review, old->default_account);
    old = old ? old : &nobody;
    changed = changed ? changed : &nobody;
    return (keeps_default && old->admin_level == changed->admin_level &&
            coordinates_those_missing(review, old->coordinates, changed->coordinates) &&
            coordinates_those_missing(review, changed->coordinates, old->coordinates)) ||
           refuse_with_hint(review->problem, PROBLEM_DENIED, "only an operator may change user %s in that way", name);
}

static bool is_administrator(const account_user_t *user) {
    return user && user->admin_level == LEVEL_ADMINISTRATOR;
}

static bool check_part(const call_t *call, const review_t *review, const book_t *part) {
    if (part->qos) {
        return refuse_with_hint(call->problem, PROBLEM_DENIED, "only an administrator may change a QOS");
    }
    EACH(user, part->users) {
        if (is_administrator(book_user(review->before, user->name)) !=
            is_administrator(book_user(review->after, user->name))) {
            return refuse_with_hint(call->problem, PROBLEM_DENIED, "only an administrator may make or unmake one");
        }
        if (!call->is_by_operator && !check_user(review, user->name)) {
            return false;
        }
    }
    EACH(association, part->associations) {
        bool good =
            call->is_by_operator ||
            (check_reach(review, review->before, association) && check_reach(review, review->after, association) &&
             (!book_twin(review->after, association) || check_generosity(review, association)));
        if (!good) {
            return false;
        }
    }
    return true;
}

bool call_may_change_book(const call_t *call, const account_change_t *change, const book_t *after) {
    if (call_is_by_admin(call) && !call->is_by_operator) {
        return true;
    }
    if (!call->is_by_operator && !book_is_empty(&change->forgive)) {
        return refuse_with_hint(call->problem, PROBLEM_DENIED, "only an operator may reset usage");
    }
    review_t review = {&call->cluster->accounts.book, after, sender_in_book(call->cluster, call->sender),
                       call->problem};
    return check_part(call, &review, &change->put) && check_part(call, &review, &change->remove) &&
           check_part(call, &review, &change->forgive);
}
