#include "common/protocol/verbs.h"

#define DEFINE_VERB(name, text, request, reply, changes) \
    const verb_t verb_##name = {text, request##_type, reply##_type, changes};
VERBS(DEFINE_VERB)
REFERRED_VERBS(DEFINE_VERB)

#define VERB_NAME(name, text, ...) (text),

bool verb_is_referred(const char *name) {
    static const char *const names[] = {REFERRED_VERBS(VERB_NAME)};
    for (size_t row = 0; row < COUNT_OF(names); row++) {
        if (text_equal(names[row], name)) {
            return true;
        }
    }
    return false;
}
