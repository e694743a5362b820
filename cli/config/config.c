// jitney config check FILE
#include <string.h>

#include "cli/commands.h"
#include "cli/config/report.h"
#include "common/command/complain.h"
#include "common/command/options.h"

#define PROGRAM "jitney config"

typedef struct {
    bool quiet;
} check_options_t;

static const option_t options[] = {
    {'q', "quiet", NULL, "print only mistakes", option_set_flag, .offset = offsetof(check_options_t, quiet)},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .operands = "check FILE",
    .summary =
        "Reads a slurm.conf, and cgroup.conf, gres.conf and plugstack.conf beside it, without a cluster. Prints\n"
        "its partitions, and sorts its keys into honoured, not needed here and not supported. Exits with 1 if\n"
        "a cluster would not start on it.",
    .options = options,
    .option_count = COUNT_OF(options),
};

static void complain_of_mistakes(const findings_t *findings) {
    int64_t shown = 0;
    EACH(finding, findings->all) {
        if (finding->kind == FINDING_MISTAKE) {
            complain(PROGRAM, "%s: %s", finding->place, finding->text);
            shown++;
        }
    }
    if (findings->mistake_count > shown) {
        complain(PROGRAM, "further mistakes are left out");
    }
}

int config_main(int argc, char **argv) {
    check_options_t chosen = {0};
    int first = options_parse_or_exit(&command_line, argc, argv, &chosen);
    if (argc - first != 2 || !text_equal(argv[first], "check")) {
        complain(PROGRAM, "expected `jitney config check FILE`");
        return EXIT_FAILURE;
    }
    AUTO_RECORD(conf) conf = {0};
    AUTO_FINDINGS findings = {0};
    conf_survey(argv[first + 1], &conf, &findings);
    if (findings.mistake_count) {
        complain_of_mistakes(&findings);
        return EXIT_FAILURE;
    }
    if (!chosen.quiet) {
        report_print(&conf, &findings, stdout);
    }
    return EXIT_SUCCESS;
}
