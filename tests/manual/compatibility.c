// Prints the tables of docs/compatibility.md, from the rows that the programs themselves run on.
#include <stdio.h>
#include <string.h>

#include "cli/sacct/options.h"
#include "cli/sacctmgr/options.h"
#include "cli/salloc/options.h"
#include "cli/sbatch/options.h"
#include "cli/scancel/options.h"
#include "cli/scontrol/options.h"
#include "cli/sdiag/sdiag.h"
#include "cli/sinfo/options.h"
#include "cli/sprio/sprio.h"
#include "cli/squeue/options.h"
#include "cli/srun/options.h"
#include "cli/sshare/sshare.h"
#include "cli/sstat/sstat.h"
#include "common/conf/keys.h"
#include "tests/manual/markdown.h"

static const command_line_t *const commands[] = {
    &sbatch_command_line, &srun_command_line,     &salloc_command_line, &scancel_command_line, &squeue_command_line,
    &sinfo_command_line,  &scontrol_command_line, &sacct_command_line,  &sstat_command_line,   &sacctmgr_command_line,
    &sprio_command_line,  &sshare_command_line,   &sdiag_command_line,
};

static const char *option_status_name(const option_t *option) {
    if (option->status == OPTION_REFUSED) {
        return option->apply ? "refused, unless it asks for nothing" : "refused";
    }
    return option->status == OPTION_HONOURED ? "honoured" : "without effect";
}

static bool is_second_spelling(const option_t *option, const option_t *first) {
    return !option->help && option->status == first->status && option->apply == first->apply &&
           option->offset == first->offset;
}

// Rows that --help hides, and that respell no other, ask for the help itself.
static void print_options(const command_line_t *line) {
    printf("\n## %s\n\n| Option | Status | Meaning, or why not | Variable |\n|---|---|---|---|\n", line->program);
    AUTO_ARRAY const option_t **rows = options_rows(line);
    for (ptrdiff_t row = 0; row < arrlen(rows);) {
        const option_t *option = rows[row];
        AUTO_FREE char *spellings = NULL;
        AUTO_FREE char *variables = NULL;
        do {
            AUTO_FREE char *spelling = option_spelling(rows[row]);
            add_code(&spellings, spelling);
            AUTO_TEXTS char **names = option_variables(line, rows[row]);
            EACH(name, names) {
                add_code(&variables, *name);
            }
        } while (++row < arrlen(rows) && is_second_spelling(rows[row], option));
        if (option->help || option->status != OPTION_HONOURED) {
            print_row(spellings, option_status_name(option), text_or(option->help, ""), text_or(variables, ""));
        }
    }
}

// Keys of which the same is said.
typedef struct {
    key_status_t status;
    const char *note;
    char *names;
} key_group_t;

static void add_key(key_group_t **groups, const conf_key_t *key, const char *name) {
    EACH(group, *groups) {
        if (group->status == key->status && text_equal(group->note, key->note)) {
            add_code(&group->names, name);
            return;
        }
    }
    arrput(*groups, ((key_group_t){.status = key->status, .note = key->note}));
    add_code(&arrlast(*groups).names, name);
}

static void print_keys(const key_table_t *table) {
    AUTO_ARRAY key_group_t *groups = NULL;
    EACH_KEY(key, table) {
        if (!key->words) {
            add_key(&groups, key, key->name);
            continue;
        }
        EACH_KEY(word, key->words) {
            AUTO_FREE char *name = text_format("%s=%s", key->name, word->name);
            add_key(&groups, word, name);
        }
    }
    printf("\n## Keys of %s\n\n| Status | Keys | Why, or what is lost |\n|---|---|---|\n", table->title);
    for (key_status_t status = KEY_HONOURED; status <= KEY_UNSUPPORTED; status++) {
        EACH(group, groups) {
            if (group->status == status) {
                AUTO_FREE char *names = group->names;
                print_row(key_status_name(status), names, text_or(group->note, ""), NULL);
            }
        }
    }
}

int main(void) {
    for (size_t row = 0; row < COUNT_OF(commands); row++) {
        print_options(commands[row]);
    }
    for (const key_table_t *const *table = conf_key_tables; *table; table++) {
        print_keys(*table);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
