#include "cli/sacctmgr/properties.h"

#include <string.h>

#include "cli/sacctmgr/limit_names.h"
#include "common/accounts/caps.h"
#include "common/accounts/soundness.h"
#include "common/limits.h"
#include "common/notation/size.h"
#include "common/notation/weights.h"

#define SETTER(name) \
    static bool name(const property_t *property, const assignment_t *assignment, subject_t subject, char **error)

char **names_in_lower_case(const char *value) {
    AUTO_FREE char *lower = text_lower(value);
    return text_split(lower, ", ");
}

static bool set_lower(char **slot, const char *value) {
    free(*slot);
    *slot = text_is_empty(value) ? NULL : text_lower(value);
    return true;
}

static bool clears(const char *value) {
    return text_equal(value, "-1") || strcasecmp(value, "unlimited") == 0 || strcasecmp(value, "infinite") == 0;
}

// -1 for none.
static bool parse_count(const char *value, int64_t most, int64_t *count, char **error) {
    *count = -1;
    return clears(value) || text_to_integer(value, 0, most, count) ||
           fail(error, "expected a whole number, or -1 for none");
}

static bool parse_time(const char *value, bool (*parse)(const char *text, int64_t *time), int64_t *time, char **error) {
    return parse(value, time) || fail(error, "expected a time such as 90 (minutes), 1:30:00 or 2-0, or -1 for none");
}

static bool parse_fraction(const char *value, int64_t cleared, int64_t *millionths, char **error) {
    char *rest = NULL;
    double number = strtod(value, &rest);
    if (!clears(value) && (rest == value || *rest || !(number >= 0 && number <= MAX_USAGE_FACTOR))) {
        return fail(error, "expected a number from 0 to %d, or -1 for the default", MAX_USAGE_FACTOR);
    }
    *millionths = clears(value) ? cleared : ((int64_t)(2 * number * MILLIONTHS) + 1) / 2;
    return true;
}

static bool set_one_resource(cap_t **caps, cap_kind_t kind, const char *tres, const char *value, char **error) {
    int64_t count = -1;
    if (!clears(value) && !(text_equal(tres, TRES_MEMORY) ? size_parse_mb : amount_parse_count)(value, &count)) {
        return fail(error, "'%s' is not an amount of %s", value, tres);
    }
    caps_set(caps, kind, tres, count);
    return true;
}

// The resources that are not named keep their limits.
static bool set_resources(cap_t **caps, cap_kind_t kind, const char *value, char **error) {
    for (ptrdiff_t index = arrlen(*caps) - 1; index >= 0 && (!*value || clears(value)); index--) {
        caps_set(caps, kind, (*caps)[index].tres, -1);
    }
    AUTO_TEXTS char **pieces = clears(value) ? NULL : text_split(value, ", ");
    EACH(piece, pieces) {
        size_t length = strcspn(*piece, "=");
        AUTO_FREE char *typed = text_copy_part(*piece, length);
        AUTO_FREE char *tres = tres_name_of(typed);
        if (!tres || !(*piece)[length]) {
            return fail(error, "expected RESOURCE=COUNT, as in cpu=8,mem=4G,gres/gpu=2, and not '%s'", *piece);
        }
        if (!set_one_resource(caps, kind, tres, *piece + length + 1, error)) {
            return false;
        }
    }
    return true;
}

SETTER(set_limit) {
    cap_t **caps = subject.qos ? &subject.qos->caps : &subject.association->caps;
    const char *value = assignment->value;
    if (cap_counts_tres(property->kind)) {
        return property->tres ? set_one_resource(caps, property->kind, property->tres, value, error)
                              : set_resources(caps, property->kind, value, error);
    }
    int64_t count = 0;
    bool good = cap_measure(property->kind) == MEASURE_WALL ? parse_time(value, duration_parse_minutes, &count, error)
                                                            : parse_count(value, UINT32_MAX, &count, error);
    if (good) {
        caps_set(caps, property->kind, NULL, count);
    }
    return good;
}

SETTER(set_description) {
    return set_lower(subject.qos ? &subject.qos->description : &subject.association->description, assignment->value);
}

SETTER(set_organization) {
    return set_lower(&subject.association->organization, assignment->value);
}

SETTER(set_parent) {
    return set_lower(&subject.association->parent, assignment->value);
}

SETTER(set_shares) {
    int64_t shares = SHARES_OF_PARENT;
    if (strcasecmp(assignment->value, "parent") != 0 &&
        !parse_count(assignment->value, SHARES_OF_PARENT, &shares, error)) {
        return false;
    }
    subject.association->shares = shares < 0 ? 1 : shares;
    return true;
}

SETTER(set_priority) {
    int64_t priority = 0;
    if (!parse_count(assignment->value, UINT32_MAX, &priority, error)) {
        return false;
    }
    if (subject.association) {
        subject.association->has_priority = priority >= 0;
        subject.association->priority = MAX(priority, 0);
    } else {
        subject.qos->priority = MAX(priority, 0);
    }
    return true;
}

// Applies NAMES, +=NAMES, -=NAMES or =+NAME,-NAME to a list. With `inherits`, an empty list stands for the parent's,
// and so takes the changes themselves.
static void change_list(char ***list, const assignment_t *assignment, bool inherits) {
    AUTO_TEXTS char **words = names_in_lower_case(assignment->value);
    if (!assignment->sign && !(words && strchr("+-", words[0][0]))) {
        texts_free(list);
        inherits = false;
    }
    bool holds_changes = inherits && (!arrlen(*list) || strchr("+-", (*list)[0][0]));
    EACH(word, words) {
        const char *name = *word + strspn(*word, "+-");
        bool removes = name == *word ? assignment->sign == '-' : **word == '-';
        AUTO_FREE char *added = text_format("+%s", name);
        AUTO_FREE char *removed = text_format("-%s", name);
        texts_remove(list, name);
        texts_remove(list, added);
        texts_remove(list, removed);
        if (holds_changes || !removes) {
            arrput(*list, text_copy(!holds_changes ? name : removes ? removed : added));
        }
    }
    texts_sort(*list);
}

SETTER(set_qos) {
    bool had_some = arrlen(subject.association->qos);
    change_list(&subject.association->qos, assignment, true);
    return arrlen(subject.association->qos) || !had_some || !*assignment->value ||
           fail(error, "that would leave none; QOS= with no value gives it its parent's");
}

SETTER(set_default_qos) {
    return set_lower(&subject.association->default_qos, clears(assignment->value) ? NULL : assignment->value);
}

SETTER(set_default_account) {
    return set_lower(&subject.user->default_account, assignment->value);
}

SETTER(set_admin_level) {
    const char *value = assignment->value;
    for (admin_level_t level = LEVEL_NONE; level <= LEVEL_ADMINISTRATOR; level++) {
        if (spellings_match(admin_level_name(level), strcasecmp(value, "SuperUser") ? value : "Admin", false)) {
            subject.user->admin_level = level;
            return true;
        }
    }
    return fail(error, "expected None, Operator or Administrator");
}

SETTER(set_coordinated) {
    change_list(&subject.user->coordinates, assignment, false);
    return true;
}

SETTER(set_raw_usage) {
    if (!text_equal(assignment->value, "0") || !subject.forgiven) {
        return fail(error, "usage can only be set to 0, with modify");
    }
    if (subject.qos) {
        arrput(subject.forgiven->qos, qos_copy(subject.qos));
    } else {
        arrput(subject.forgiven->associations, association_copy(subject.association));
    }
    return true;
}

SETTER(set_flags) {
    int64_t bits = 0;
    AUTO_TEXTS char **words = clears(assignment->value) ? NULL : text_split(assignment->value, ", ");
    EACH(word, words) {
        qos_flag_t flag = QOS_DENY_ON_LIMIT;
        if (!qos_flag_parse(*word, &flag)) {
            return fail(error, "Jitney has no flag %s", *word);
        }
        bits |= 1 << flag;
    }
    int64_t *flags = &subject.qos->flags;
    *flags = assignment->sign == '+' ? *flags | bits : assignment->sign == '-' ? *flags & ~bits : bits;
    return true;
}

SETTER(set_preempts) {
    change_list(&subject.qos->preempts, assignment, false);
    return true;
}

SETTER(set_preempt_mode) {
    set_lower(&subject.qos->preempt_mode, strcasecmp(assignment->value, "cluster") ? assignment->value : NULL);
    return preempt_mode_is_known(subject.qos->preempt_mode) ||
           fail(error, "expected cluster, cancel, requeue or suspend");
}

SETTER(set_grace_time) {
    int64_t seconds = 0;
    bool good = strchr(assignment->value, ':') ? parse_time(assignment->value, duration_parse_seconds, &seconds, error)
                                               : parse_count(assignment->value, UINT32_MAX, &seconds, error);
    subject.qos->grace_time_s = MAX(seconds, 0);
    return good;
}

SETTER(set_exempt_time) {
    int64_t seconds = 0;
    bool good = parse_time(assignment->value, duration_parse_seconds, &seconds, error);
    subject.qos->preempt_exempt_s = MAX(seconds, 0);
    return good;
}

SETTER(set_usage_factor) {
    return parse_fraction(assignment->value, MILLIONTHS, &subject.qos->usage_factor, error);
}

SETTER(set_usage_threshold) {
    return parse_fraction(assignment->value, 0, &subject.qos->usage_threshold, error);
}

SETTER(set_limit_factor) {
    return parse_fraction(assignment->value, 0, &subject.qos->limit_factor, error);
}

#define LIMIT_ROW(names, heading, width, kind, tres) {names, OF_ASSOCIATION | OF_QOS, set_limit, kind, tres},

static const property_t properties[] = {
    {"Description", OF_ACCOUNT | OF_QOS, .set = set_description},
    {"Organization", OF_ACCOUNT, .set = set_organization},
    {"Parent", OF_ACCOUNT, .set = set_parent},
    {"Fairshare Share Shares", OF_ASSOCIATION, .set = set_shares},
    {"Priority", OF_ASSOCIATION | OF_QOS, .set = set_priority},
    {"QosLevel QOS", OF_ASSOCIATION, .set = set_qos},
    {"DefaultAccount", OF_USER, .set = set_default_account},
    {"DefaultQOS DefQOS", OF_ASSOCIATION, .set = set_default_qos},
    {"AdminLevel", OF_USER, .set = set_admin_level},
    {"Coordinator", OF_USER, .set = set_coordinated},
    {"RawUsage", OF_ASSOCIATION | OF_QOS, .set = set_raw_usage},
    {"Flags", OF_QOS, .set = set_flags},
    {"GraceTime", OF_QOS, .set = set_grace_time},
    {"Preempt", OF_QOS, .set = set_preempts},
    {"PreemptMode", OF_QOS, .set = set_preempt_mode},
    {"PreemptExemptTime", OF_QOS, .set = set_exempt_time},
    {"UsageFactor", OF_QOS, .set = set_usage_factor},
    {"UsageThreshold", OF_QOS, .set = set_usage_threshold},
    {"LimitFactor", OF_QOS, .set = set_limit_factor},
    LIMIT_NAMES(LIMIT_ROW) //
    {"WCKeys DefaultWCKey NewName", OF_USER, .set = NULL},
    {"Comment Flags Classification Federation FedState Features", OF_ASSOCIATION, .set = NULL},
};

bool spellings_match(const char *spellings, const char *word, bool exactly) {
    size_t length = strlen(word);
    for (const char *next = spellings; length && *next; next += strspn(next, " ")) {
        size_t full = strcspn(next, " ");
        if ((length == full || (!exactly && next == spellings && length < full)) && !strncasecmp(next, word, length)) {
            return true;
        }
        next += full;
    }
    return false;
}

const property_t *property_find(const char *key, int owners) {
    for (int exactly = 1; exactly >= 0; exactly--) {
        for (const property_t *property = properties; property < properties + COUNT_OF(properties); property++) {
            bool is_foreign = property->set == set_limit && cap_is_for_qos_only(property->kind) && !(owners & OF_QOS);
            if ((property->owners & owners) && !is_foreign && spellings_match(property->names, key, exactly)) {
                return property;
            }
        }
    }
    return NULL;
}

bool property_assign(const assignment_t *assignment, int owners, subject_t subject, char **error) {
    const property_t *property = assignment->value ? property_find(assignment->key, owners) : NULL;
    if (!property) {
        return fail(error, "Unknown option: %s", assignment->word);
    }
    if (!property->set) {
        return fail(error, "Jitney does not support %s", assignment->key);
    }
    bool is_list = property->set == set_qos || property->set == set_flags || property->set == set_preempts ||
                   property->set == set_coordinated;
    if (assignment->sign && !is_list) {
        return fail(error, "Invalid value in %s: only lists take += and -=", assignment->word);
    }
    bool has_owner = property->owners == OF_USER ? subject.user != NULL : subject.association || subject.qos;
    return !has_owner || property->set(property, assignment, subject, error) ||
           fail(error, "Invalid value in %s: %s", assignment->word, *error);
}

char *subject_idle_keys(subject_t subject) {
    AUTO_ARRAY const char **keys = NULL;
    const qos_t *qos = subject.qos;
    if (caps_find(qos ? qos->caps : subject.association->caps, CAP_PRIORITY_THRESHOLD, NULL)) {
        arrput(keys, cap_kind_name(CAP_PRIORITY_THRESHOLD));
    }
    if (qos && qos->usage_threshold) {
        arrput(keys, "UsageThreshold");
    }
    if (qos_has_flag(qos, QOS_NO_RESERVE)) {
        arrput(keys, qos_flag_name(QOS_NO_RESERVE));
    }
    return keys ? texts_join((char **)keys, " and ") : NULL;
}
