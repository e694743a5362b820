#include "cli/show/accounts.h"

#include <inttypes.h>

#include "common/accounts/caps.h"

char *show_millionths(int64_t millionths) {
    return text_format("%" PRId64 ".%06" PRId64, millionths / MILLIONTHS, millionths % MILLIONTHS);
}

char *show_shares(int64_t shares) {
    return shares == SHARES_OF_PARENT ? text_copy("parent") : text_format("%" PRId64, shares);
}

static char *show_cap(const cap_t *cap, bool exact) {
    return exact ? text_format("%s=%" PRId64, cap->tres, cap->value) : cap_format(cap, cap->value);
}

char *show_tres_caps(const cap_t *caps, cap_kind_t kind, char *const *order, bool exact) {
    AUTO_TEXTS char **parts = NULL;
    EACH(name, order) {
        const cap_t *cap = caps_find(caps, kind, *name);
        if (cap) {
            arrput(parts, show_cap(cap, exact));
        }
    }
    EACH(cap, caps) {
        if (cap->kind == kind && !texts_contain(order, cap->tres)) {
            arrput(parts, show_cap(cap, exact));
        }
    }
    return texts_join(parts, ",");
}

int64_t tree_indent(int64_t **shown_depths, int64_t depth, bool is_shown) {
    while (arrlen(*shown_depths) && arrlast(*shown_depths) >= depth) {
        (void)arrpop(*shown_depths);
    }
    int64_t indent = arrlen(*shown_depths);
    if (is_shown) {
        arrput(*shown_depths, depth);
    }
    return indent;
}
