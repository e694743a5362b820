#include "common/protocol/scheduling.h"

preempt_mode_t preempt_mode_among(const char *words) {
    AUTO_TEXTS char **names = text_split(words, ",");
    preempt_mode_t mode = PREEMPT_AS_CLUSTER;
    EACH(name, names) {
        if (preempt_mode_parse(*name, &mode)) {
            break;
        }
    }
    return mode;
}

char *preempt_mode_show(const scheduling_t *settings, preempt_mode_t mode) {
    if (mode != PREEMPT_AS_CLUSTER) {
        return text_copy(preempt_mode_name(mode));
    }
    if (settings->preempt_mode <= PREEMPT_OFF) {
        return text_copy(settings->gang ? "GANG" : "OFF");
    }
    return text_format("%s%s", settings->gang ? "GANG," : "", preempt_mode_name(settings->preempt_mode));
}
