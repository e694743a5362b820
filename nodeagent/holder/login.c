#include "nodeagent/holder/login.h"

#include <paths.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/host/clock.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/remark.h"
#include "nodeagent/site.h"

enum { LOGIN_TIMEOUT_S = 120 };

// Profiles print things. What follows this line is the environment.
#define MARKER "JITNEY_LOGIN_ENVIRONMENT"

char **login_basic_variables(void) {
    char **variables = NULL;
    arrput(variables, text_copy("PATH=" STANDARD_SEARCH_PATH));
    const struct passwd *user = getpwuid(geteuid());
    if (user) {
        arrput(variables, text_format("HOME=%s", user->pw_dir));
        arrput(variables, text_format("USER=%s", user->pw_name));
        arrput(variables, text_format("LOGNAME=%s", user->pw_name));
        arrput(variables, text_format("SHELL=%s", text_or(user->pw_shell, _PATH_BSHELL)));
    }
    return variables;
}

// An account that may not log in can still own jobs.
static const char *usable_shell(void) {
    const char *shell = text_or(getenv("SHELL"), _PATH_BSHELL);
    return text_equal(basename(shell), "nologin") || text_equal(basename(shell), "false") ? _PATH_BSHELL : shell;
}

static char **variables_in(bytes_t output) {
    const char *marker = output.size ? memmem(output.data, output.size, MARKER "\n", strlen(MARKER "\n")) : NULL;
    if (!marker) {
        return NULL;
    }
    char **variables = NULL;
    for (const char *at = marker + strlen(MARKER "\n"); at < output.data + output.size; at += strlen(at) + 1) {
        if (strchr(at, '=')) {
            arrput(variables, text_copy(at));
        }
    }
    return variables;
}

bool login_run_profile(char ***variables, char **error) {
    const char *shell = usable_shell();
    AUTO_FREE char *login_name = text_format("-%s", basename(shell));
    char *arguments[] = {login_name, "-c", "echo " MARKER "; exec /usr/bin/env -0", NULL};
    AUTO(bytes_free) bytes_t output = {0};
    child_t child = {.program = shell, .arguments = arguments, .output = &output};
    child.deadline_ms = clock_steady_ms() + LOGIN_TIMEOUT_S * 1000;
    AUTO_FREE char *trouble = NULL;
    child_run(&child, &trouble);
    if (deadline_wait_ms(child.deadline_ms) == 0) {
        return fail(error, "the login shell %s did not give its environment within %d seconds", shell, LOGIN_TIMEOUT_S);
    }
    char **found = variables_in(output);
    if (found) {
        texts_free(variables);
        *variables = found;
    } else {
        remark(STDERR_FILENO, "going on without the login environment: %s", text_or(trouble, "the shell gave none"));
    }
    return true;
}
