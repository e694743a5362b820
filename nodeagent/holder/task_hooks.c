#include "nodeagent/holder/task_hooks.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "nodeagent/holder/child.h"
#include "nodeagent/site.h"

#define BLANKS " \t"
#define CONTEXT_VARIABLE "SLURM_SCRIPT_CONTEXT"

// What follows `keyword` and the blanks after it; NULL if the line starts otherwise.
static const char *after_keyword(const char *line, const char *keyword) {
    if (!text_starts_with(line, keyword)) {
        return NULL;
    }
    const char *rest = line + strlen(keyword);
    return *rest == ' ' ? rest + strspn(rest, BLANKS) : NULL;
}

static void obey_line(const char *line, int descriptor) {
    const char *exported = after_keyword(line, "export");
    const char *unset = after_keyword(line, "unset");
    const char *printed = after_keyword(line, "print");
    if (exported && strchr(exported, '=')) {
        AUTO_FREE char *name = text_copy_part(exported, strcspn(exported, BLANKS "="));
        setenv(name, strchr(exported, '=') + 1, true);
    } else if (unset) {
        AUTO_FREE char *name = text_copy_part(unset, strcspn(unset, BLANKS));
        unsetenv(name);
    } else if (printed) {
        dprintf(descriptor, "%s\n", printed);
    }
}

void task_prolog_obey(const char *output, int descriptor) {
    AUTO_TEXTS char **lines = text_split(output, "\n");
    EACH(line, lines) {
        obey_line(*line, descriptor);
    }
}

bool task_prolog_run(const assignment_t *assignment, int *exit_code, char **error) {
    AUTO_FREE char *program = site_path(text_or(assignment->settings.task_prolog, ""), assignment->node);
    return task_prolog_run_program(program, exit_code, error);
}

bool task_prolog_run_program(const char *program, int *exit_code, char **error) {
    if (text_is_empty(program)) {
        return true;
    }
    AUTO(bytes_free) bytes_t output = {0};
    child_t child = {.program = program, .arguments = (char *[]){(char *)program, NULL}, .output = &output};
    setenv(CONTEXT_VARIABLE, "prolog_task", true);
    bool succeeded = child_run(&child, error);
    unsetenv(CONTEXT_VARIABLE);
    task_prolog_obey(output.data, STDOUT_FILENO);
    if (!succeeded) {
        *exit_code = child.exit_code;
        return fail(error, "TaskProlog failed: %s", *error);
    }
    return true;
}

bool task_epilog_run(const char *program, char **error) {
    child_t child = {.program = program, .arguments = (char *[]){(char *)program, NULL}, .shows_errors = true};
    setenv(CONTEXT_VARIABLE, "epilog_task", true);
    return child_run(&child, error) || fail(error, "TaskEpilog failed: %s", *error);
}
