#include "cli/job/distribution.h"

#include <ctype.h>
#include <regex.h>

#include "cli/job/values.h"

static bool is_distribution(const char *text) {
    regex_t grammar;
    const char *pattern = "^(" PLANE_PREFIX "[1-9][0-9]*|(no)?pack|"
                          "(\\*|block|cyclic|arbitrary)(:(\\*|block|f?cyclic)){0,2}(,(no)?pack)?)$";
    if (regcomp(&grammar, pattern, REG_EXTENDED | REG_NOSUB) != 0) {
        abort();
    }
    bool matches = regexec(&grammar, text, 0, NULL, 0) == 0;
    regfree(&grammar);
    return matches;
}

bool set_distribution(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    text_set(&options->distribution, value);
    for (char *letter = options->distribution; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    if (text_equal(options->distribution, "plane")) {
        text_append(&options->distribution, "=%s", text_or(getenv("SLURM_DIST_PLANESIZE"), ""));
    }
    return is_distribution(options->distribution) || reject_value(options, option, error);
}
