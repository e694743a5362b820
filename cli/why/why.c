// jitney why
#include <time.h>

#include "cli/commands.h"
#include "cli/json/document.h"
#include "common/bus/client.h"
#include "common/command/complain.h"
#include "common/command/options.h"

#define PROGRAM "jitney why"

static const option_t option_rows[] = {
    {0, "json", NULL, "print an object for each job", .apply = option_set_flag},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .operands = "JOB...",
    .summary = "Say what a waiting job lacks, who has that, when it should start and which smaller request would start "
               "now; or why a job ended.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
};

static void print_json(const explanation_t *explanation) {
    document_t document = {.stream = stdout};
    document_open_object(&document, NULL);
    AUTO_FREE char *text = texts_join(explanation->sentences, " ");
    document_text(&document, "job", explanation->job);
    document_text(&document, "state", job_state_name(explanation->state));
    document_text(&document, "reason", explanation->reason);
    document_text(&document, "text", text);
    document_texts(&document, "sentences", explanation->sentences);
    document_count_or_null(&document, "expected_start", explanation->expected_start_ms / 1000);
    document_text(&document, "planned_nodes", explanation->planned_nodes);
    document_open_list(&document, "blocking_jobs");
    EACH(id, explanation->blocking_jobs) {
        document_number(&document, NULL, *id);
    }
    document_close(&document);
    document_open_list(&document, "suggestions");
    EACH(suggestion, explanation->suggestions) {
        document_open_object(&document, NULL);
        document_texts(&document, "options", suggestion->options);
        document_texts(&document, "without", suggestion->without);
        document_close(&document);
    }
    document_end(&document);
}

static bool explain(client_t *client, char *job, bool json) {
    char offset[sizeof "+0000"] = "";
    struct tm now;
    strftime(offset, sizeof offset, "%z", localtime_r(&(time_t){time(NULL)}, &now));
    AUTO_RECORD(explanation) explanation = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_job_why(client, &(question_t){job, offset}, &explanation, &problem)) {
        AUTO_FREE char *lead = text_format(PROGRAM ": error: job %s: ", job);
        complain_of_problem(PROGRAM, lead, &problem);
        return false;
    }
    if (json) {
        print_json(&explanation);
        return true;
    }
    EACH(sentence, explanation.sentences) {
        AUTO_FREE char *line = text_printable(*sentence);
        puts(line);
    }
    return true;
}

int why_main(int argc, char **argv) {
    bool json = false;
    int first = options_parse_or_exit(&command_line, argc, argv, &json);
    if (first == argc) {
        complain(PROGRAM, "name a job, as in `" PROGRAM " 7`");
        return EXIT_FAILURE;
    }
    AUTO_CLIENT *client = client_new(NULL);
    bool good = true;
    for (int index = first; index < argc; index++) {
        fputs(index > first && !json ? "\n" : "", stdout);
        good &= explain(client, argv[index], json);
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
