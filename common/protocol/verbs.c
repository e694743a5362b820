#include "common/protocol/verbs.h"

#define DEFINE_VERB(name, text, request, reply, changes) \
    const verb_t verb_##name = {text, request##_type, reply##_type, changes};
VERBS(DEFINE_VERB)
