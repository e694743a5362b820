#include "cli/sbatch/header.h"

#include <string.h>

#include "cli/sbatch/directives.h"
#include "cli/sbatch/foreign.h"

// Text that is pasted from a web page or a word processor brings these along, and they look right.
static const struct {
    const char *character;
    const char *name;
} lookalikes[] = {
    {"\u00A0", "a no-break space in place of a blank"},
    {"\u2013", "a long dash in place of - or --"},
    {"\u2014", "a long dash in place of - or --"},
    {"\u2212", "a minus sign in place of -"},
    {"\u201D", "a curly quote in place of \""},
    {"\u2019", "a curly quote in place of '"},
    {"\u200B", "a space of no width"},
};

static bool reject_operand(const char *word, sbatch_options_t *options, char **error) {
    if (strcasecmp(word, "hetjob") == 0 || strcasecmp(word, "packjob") == 0) {
        return fail(error, NO_HETEROGENEOUS_JOBS);
    }
    options->job.misused = true;
    text_replace_formatted(error, "Invalid directive found in batch script: %s", word);
    for (size_t row = 0; row < COUNT_OF(lookalikes); row++) {
        if (strstr(word, lookalikes[row].character)) {
            return fail(error, "%s\nIt holds %s.", *error, lookalikes[row].name);
        }
    }
    return false;
}

static bool apply_dialect(const char *script, dialect_t dialect, const command_line_t *command_line,
                          sbatch_options_t *options, int64_t *line, char **error) {
    AUTO_RECORD(directives) directives = {0};
    if (!directives_read(script, dialect, &directives, line, error)) {
        return false;
    }
    if (!directives.words) {
        return true;
    }
    EACH(word, directives.words) {
        if (dialect == DIALECT_BSUB && text_equal(*word, "-cwd")) { // a long option with one dash
            text_set(word, "--cwd");
        }
    }
    int position = 0;
    bool parsed = options_parse_words(command_line, directives.words, options, &position, error);
    if (position == arrlen(directives.words)) {
        return parsed;
    }
    *line = directives.lines[position];
    return parsed && reject_operand(directives.words[position], options, error);
}

bool header_apply(const char *script, sbatch_options_t *options, int64_t *line, char **error) {
    return apply_dialect(script, DIALECT_SBATCH, &sbatch_command_line, options, line, error) &&
           (options->ignore_pbs || (apply_dialect(script, DIALECT_BSUB, &bsub_command_line, options, line, error) &&
                                    apply_dialect(script, DIALECT_PBS, &pbs_command_line, options, line, error)));
}
