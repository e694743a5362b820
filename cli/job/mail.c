#include "cli/job/mail.h"

#include <strings.h>

#include "cli/job/values.h"

// In the order in which Slurm shows them.
static const struct {
    const char *name;
    bool in_all;
} mail_types[] = {
    {"ARRAY_TASKS", false},   {"INVALID_DEPEND", true}, {"BEGIN", true},       {"END", true},
    {"FAIL", true},           {"REQUEUE", true},        {"STAGE_OUT", true},   {"TIME_LIMIT_50", false},
    {"TIME_LIMIT_80", false}, {"TIME_LIMIT_90", false}, {"TIME_LIMIT", false},
};

// A bit for each row that the word stands for.
static unsigned rows_named(const char *word) {
    unsigned rows = 0;
    for (size_t row = 0; row < COUNT_OF(mail_types); row++) {
        if (strcasecmp(word, mail_types[row].name) == 0 || (mail_types[row].in_all && strcasecmp(word, "ALL") == 0)) {
            rows |= 1U << row;
        }
    }
    return rows;
}

static char *format_rows(unsigned rows) {
    char *text = NULL;
    for (size_t row = 0; row < COUNT_OF(mail_types); row++) {
        if (rows & 1U << row) {
            text_append(&text, "%s%s", text ? "," : "", mail_types[row].name);
        }
    }
    return text;
}

bool add_mail_types(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    unsigned rows = 0;
    bool none = false;
    AUTO_TEXTS char **words = text_split(value, ",");
    EACH(word, words) {
        rows |= rows_named(*word);
        if (strcasecmp(*word, "NONE") == 0) {
            none = true;
        } else if (!rows_named(*word)) { // Slurm lets it pass beside a good one, so old scripts have some
            arrput(options->warnings, text_format("--mail-type has no event '%s'", *word));
        }
    }
    if (!rows && !none) {
        return reject_value(options, option, error);
    }
    AUTO_TEXTS char **earlier = text_split(options->request.mail_types, ",");
    EACH(word, earlier) {
        rows |= rows_named(*word);
    }
    free(options->request.mail_types);
    options->request.mail_types = format_rows(none ? 0 : rows);
    return true;
}
