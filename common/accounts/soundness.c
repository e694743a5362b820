#include "common/accounts/soundness.h"

#include <inttypes.h>
#include <string.h>

#include "common/accounts/book.h"
#include "common/accounts/caps.h"
#include "common/conf/names.h"
#include "common/limits.h"
#include "common/notation/weights.h"

bool book_name_check(const char *name, char **error) {
    if (!name_check(name, error)) {
        return false;
    }
    return (!strpbrk(name, "':|") && !strchr("+-", *name)) ||
           fail(error, "a name cannot hold ', : or |, nor begin with + or -");
}

bool preempt_mode_is_known(const char *mode) {
    AUTO_TEXTS char **known = text_split("off cancel requeue suspend gang within", " ");
    AUTO_TEXTS char **words = text_split(mode, ",");
    EACH(word, words) {
        if (!texts_contain(known, *word)) {
            return false;
        }
    }
    return arrlen(words) <= arrlen(known);
}

static bool check_lower_case_name(const char *name, char **error) {
    AUTO_FREE char *lower = text_lower(name);
    return book_name_check(name, error) && (text_equal(name, lower) || fail(error, "its name must be in lower case"));
}

static bool check_number(const char *what, int64_t value, int64_t most, char **error) {
    return (value >= 0 && value <= most) || fail(error, "%s must be from 0 to %" PRId64, what, most);
}

// A dump must be able to carry it.
static bool check_remark(const char *text, char **error) {
    AUTO_FREE char *printable = text_printable(text_or(text, ""));
    if (!text_equal(printable, text) || (strchr(printable, '\'') && strchr(printable, '"'))) {
        return fail(error, "a description cannot hold control characters, or both kinds of quote");
    }
    return strlen(printable) <= MAX_NAME_BYTES || fail(error, "a description has at most %d bytes", MAX_NAME_BYTES);
}

static bool check_caps(const cap_t *caps, bool of_qos, char **error) {
    if (!check_number("the number of limits", arrlen(caps), MAX_LISTED_AMOUNTS, error)) {
        return false;
    }
    EACH(cap, caps) {
        const char *name = cap_kind_name(cap->kind);
        AUTO_FREE char *tres = tres_name_of(text_or(cap->tres, ""));
        if (!of_qos && cap_is_for_qos_only(cap->kind)) {
            return fail(error, "only a QOS has %s", name);
        }
        if (!text_equal(tres, cap->tres) || cap_counts_tres(cap->kind) != (tres != NULL) ||
            caps_find(caps, cap->kind, cap->tres) != cap) {
            return fail(error, "%s names a wrong resource, or one twice", name);
        }
        if (!check_number(name, cap->value, tres ? MAX_AMOUNT : UINT32_MAX, error)) {
            return false;
        }
    }
    return true;
}

static bool check_qos_exists(const book_t *book, const char *name, char **error) {
    return book_qos(book, name) || fail(error, "there is no QOS %s", name);
}

static bool check_qos_list(const book_t *book, char *const *words, char **error) {
    ptrdiff_t signed_count = 0;
    EACH(word, words) {
        bool is_signed = **word == '+' || **word == '-';
        signed_count += is_signed;
        if (!check_qos_exists(book, text_or(*word + is_signed, "without a name"), error)) {
            return false;
        }
    }
    return check_number("the number of QOS", arrlen(words), arrlen(book->qos), error) &&
           (!signed_count || signed_count == arrlen(words) ||
            fail(error, "a list of QOS is either plain names, or changes with + and -"));
}

static bool check_place(const book_t *book, const association_t *association, char **error) {
    if (association_is_account(association) ? !text_is_empty(association->partition)
                                            : !text_is_empty(association->parent)) {
        return fail(error, "only a user has a partition, and only an account a parent");
    }
    if (!association_is_account(association) && !book_user(book, association->user)) {
        return fail(error, "there is no such user");
    }
    const association_t *top = association;
    for (int depth = 0; !association_is_account(top) || !text_is_empty(top->parent); depth++) {
        const association_t *parent = book_parent(book, top);
        if (!parent) {
            return fail(error, "there is no account %s", text_or(top->parent, top->account));
        }
        if (parent == association || depth == MAX_ACCOUNT_DEPTH) {
            return fail(error, "it would lie beneath itself, or more than %d accounts deep", MAX_ACCOUNT_DEPTH);
        }
        top = parent;
    }
    return text_equal(top->account, ROOT_ACCOUNT) || fail(error, "it does not lie beneath root");
}

static bool check_association(const book_t *book, const association_t *association, char **error) {
    return check_lower_case_name(association->account, error) &&
           (text_is_empty(association->partition) || book_name_check(association->partition, error)) &&
           check_remark(association->description, error) && check_remark(association->organization, error) &&
           check_number("Fairshare", association->shares, SHARES_OF_PARENT, error) &&
           check_number("Priority", association->priority, UINT32_MAX, error) &&
           check_caps(association->caps, false, error) && check_qos_list(book, association->qos, error) &&
           (text_is_empty(association->default_qos) || check_qos_exists(book, association->default_qos, error)) &&
           check_place(book, association, error);
}

static bool check_default_qos(const book_t *book, const association_t *association, char **error) {
    if (association_is_account(association)) {
        return true;
    }
    AUTO_RECORD(association) in_force = association_in_force(book, association);
    return text_is_empty(in_force.default_qos) || texts_contain(in_force.qos, in_force.default_qos) ||
           fail(error, "its default QOS, %s, is not among those that it may use", in_force.default_qos);
}

static bool check_user(const book_t *book, const account_user_t *user, char **error) {
    if (!book_name_check(user->name, error) ||
        !check_number("the number of coordinated accounts", arrlen(user->coordinates), MAX_LISTED_AMOUNTS, error)) {
        return false;
    }
    EACH(account, user->coordinates) {
        if (!book_account(book, *account)) {
            return fail(error, "there is no account %s", *account);
        }
    }
    return book_has_member(book, user->default_account, user->name) ||
           fail(error, "the user is not in the default account, %s", text_or(user->default_account, "which is empty"));
}

static bool check_qos(const book_t *book, const qos_t *qos, char **error) {
    const int64_t most_factor = (int64_t)MAX_USAGE_FACTOR * MILLIONTHS;
    EACH(name, qos->preempts) {
        if (!check_qos_exists(book, *name, error)) {
            return false;
        }
    }
    return check_lower_case_name(qos->name, error) && check_remark(qos->description, error) &&
           check_number("the number of QOS", arrlen(qos->preempts), arrlen(book->qos), error) &&
           check_number("Priority", qos->priority, UINT32_MAX, error) &&
           check_number("Flags", qos->flags, (1 << qos_flag_enumeration()->count) - 1, error) &&
           check_number("GraceTime", qos->grace_time_s, UINT32_MAX, error) &&
           check_number("PreemptExemptTime", qos->preempt_exempt_s, UINT32_MAX, error) &&
           check_number("UsageFactor, in millionths,", qos->usage_factor, most_factor, error) &&
           check_number("UsageThreshold, in millionths,", qos->usage_threshold, most_factor, error) &&
           check_number("LimitFactor, in millionths,", qos->limit_factor, most_factor, error) &&
           (preempt_mode_is_known(qos->preempt_mode) || fail(error, "there is no such PreemptMode")) &&
           check_caps(qos->caps, true, error);
}

// Two jobs that may each preempt the other would do so for ever. A QOS that names itself is the scheduler's to judge.
static bool check_no_preemption_circle(const book_t *book, const qos_t *start, char **error) {
    AUTO_ARRAY const qos_t **beneath = book_qos_beneath(book, start);
    EACH(qos, beneath) {
        if (texts_contain((*qos)->preempts, start->name)) {
            return fail(error, "it would be preempted by %s, which it preempts", (*qos)->name);
        }
    }
    return true;
}

static bool check_associations(const book_t *book,
                               bool (*check)(const book_t *book, const association_t *association, char **error),
                               char **error) {
    EACH(association, book->associations) {
        if (!check(book, association, error)) {
            AUTO_FREE char *title = association_title(association);
            return fail(error, "%s: %s", title, *error);
        }
    }
    return true;
}

bool book_is_sound(const book_t *book, char **error) {
    if (!book_account(book, ROOT_ACCOUNT)) {
        return fail(error, "the account root cannot be removed");
    }
    if (arrlen(book->associations) > MAX_ASSOCIATIONS || arrlen(book->qos) > MAX_QOS) {
        return fail(error, "there can be at most %d associations and %d QOS", MAX_ASSOCIATIONS, MAX_QOS);
    }
    EACH(qos, book->qos) {
        if (!check_qos(book, qos, error) || !check_no_preemption_circle(book, qos, error)) {
            return fail(error, "QOS %s: %s", text_or(qos->name, ""), *error);
        }
    }
    EACH(user, book->users) {
        if (!check_user(book, user, error)) {
            return fail(error, "user %s: %s", text_or(user->name, ""), *error);
        }
    }
    return check_associations(book, check_association, error) && check_associations(book, check_default_qos, error);
}
