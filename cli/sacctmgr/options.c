#include "cli/sacctmgr/options.h"

#include "common/command/complain.h"

#define FLAG(member) option_set_flag, .offset = offsetof(manager_t, member)

static const option_t rows[] = {
    {'i', "immediate", NULL, "make changes without asking", FLAG(immediate)},
    {'Q', "quiet", NULL, "do not list what was changed", FLAG(quiet)},
    {'r', "readonly", NULL, "refuse every change", FLAG(read_only)},
    {'s', "associations", NULL, "list users and accounts with their associations", FLAG(with_associations)},
    {'v', "verbose", NULL, "there is nothing more to tell", .status = OPTION_WITHOUT_EFFECT},
    {0, "json", NULL, "sacctmgr has no JSON output; use --parsable2", .status = OPTION_REFUSED},
    {0, "yaml", NULL, "there is no YAML output", .status = OPTION_REFUSED},
};

const command_line_t sacctmgr_command_line = {
    .program = SACCTMGR,
    .operands = "[COMMAND]",
    .summary = "Shows and changes accounts, users, associations and QOS. With no command, reads one from each line.\n"
               "\n"
               "  add account|user|qos|coordinator NAMES [KEY=VALUE...]\n"
               "  modify account|user|qos|cluster [where] CONDITIONS set KEY=VALUE...\n"
               "  delete account|user|qos|coordinator [where] CONDITIONS\n"
               "  show account|user|association|qos|cluster|tres [CONDITIONS] [format=FIELDS]\n"
               "  dump [CLUSTER] [file=FILE]\n"
               "  load FILE [clean]",
    .options = rows,
    .option_count = COUNT_OF(rows),
    .shared = &ruled_command_line,
};

bool manager_reject(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_format_list(format, arguments);
    va_end(arguments);
    AUTO_FREE char *printable = text_printable(text);
    fflush(stdout);
    fprintf(stderr, "%s\n", printable);
    return false;
}

bool manager_fetch(manager_t *manager, account_listing_t *listing) {
    AUTO_RECORD(problem) problem = {0};
    if (!client_account_list(manager->client, NULL, listing, &problem)) {
        complain_of_problem(SACCTMGR, SACCTMGR ": error: ", &problem);
        return false;
    }
    return true;
}
