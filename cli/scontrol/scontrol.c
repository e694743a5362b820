// scontrol: one command from the arguments, or one from each line of standard input.
#include "cli/clusters.h"
#include "cli/commands.h"
#include "cli/scontrol/dispatch.h"
#include "cli/scontrol/options.h"
#include "cli/scontrol/words.h"

#define REPEAT_COMMAND "!!"

static bool run_line(session_t *session, const char *line) {
    AUTO_TEXTS char **words = NULL;
    AUTO_FREE char *error = NULL;
    if (!words_split(line, &words, &error)) {
        return reject(ERROR_LEAD "%s", error);
    }
    return arrlen(words) == 0 || dispatch_command(session, words);
}

// Carries on after a command that fails.
static bool run_input(session_t *session) {
    bool good = true;
    AUTO_FREE char *last = text_copy("");
    while (!session->finished) {
        AUTO_FREE char *line = words_read_line(SCONTROL);
        if (!line) {
            break;
        }
        if (!text_equal(line, REPEAT_COMMAND)) {
            text_set(&last, line);
        }
        good &= run_line(session, last);
    }
    return good;
}

static bool run(session_t *session, int argc, char **argv) {
    AUTO_FREE char *error = NULL;
    if (!options_read_environment(&scontrol_command_line, session, &error)) {
        return reject(ERROR_LEAD "%s", error);
    }
    AUTO_ARRAY char **words = NULL;
    for (int index = options_parse_or_exit(&scontrol_command_line, argc, argv, session); index < argc; index++) {
        arrput(words, argv[index]);
    }
    if (!text_is_empty(session->clusters)) {
        AUTO_FREE char *cluster = clusters_resolve(session->client, SCONTROL, session->clusters);
        if (!cluster) {
            return false;
        }
    }
    return arrlen(words) ? dispatch_command(session, words) : run_input(session);
}

int scontrol_main(int argc, char **argv) {
    AUTO(session_clear) session_t session = {.client = client_new(NULL)};
    return run(&session, argc, argv) ? EXIT_SUCCESS : EXIT_FAILURE;
}
