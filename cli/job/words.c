#include "cli/job/words.h"

#include <string.h>

#include "common/protocol/job.h"

static const struct {
    const char *name;
    const char *code;
} foreign_states[] = {
    {"BOOT_FAIL", "BF"},    {"CONFIGURING", "CF"},  {"REQUEUED", "RQ"},      {"REQUEUE_FED", "RF"},
    {"REQUEUE_HOLD", "RH"}, {"RESIZING", "RS"},     {"RESV_DEL_HOLD", "RD"}, {"REVOKED", "RV"},
    {"SIGNALING", "SI"},    {"SPECIAL_EXIT", "SE"}, {"STAGE_OUT", "SO"},     {"STOPPED", "ST"},
};

static bool is_either(const char *word, const char *name, const char *code) {
    return strcasecmp(word, name) == 0 || strcasecmp(word, code) == 0;
}

const char *job_state_named(const char *word) {
    for (job_state_t state = 0; state < job_state_enumeration()->count; state++) {
        if (is_either(word, job_state_name(state), job_state_code(state))) {
            return job_state_name(state);
        }
    }
    for (size_t row = 0; row < COUNT_OF(foreign_states); row++) {
        if (is_either(word, foreign_states[row].name, foreign_states[row].code)) {
            return foreign_states[row].name;
        }
    }
    return NULL;
}

static size_t id_length(const char *list) {
    size_t length = strcspn(list, ",[");
    if (list[length] == '[') {
        length += strcspn(list + length, "]");
    }
    return length + strcspn(list + length, ",");
}

char **job_list_split(const char *list) {
    char **words = NULL;
    for (list = text_or(list, ""); *list; list += strspn(list, ", ")) {
        size_t length = id_length(list);
        if (length) {
            arrput(words, text_copy_part(list, length));
        }
        list += length;
    }
    return words;
}
