#include "cli/scontrol/dispatch.h"

#include <limits.h>

#include "cli/scontrol/change.h"
#include "cli/scontrol/cluster.h"
#include "cli/scontrol/job_actions.h"
#include "cli/scontrol/options.h"
#include "cli/scontrol/show.h"
#include "cli/scontrol/words.h"
#include "cli/scontrol/write.h"

enum { MANY = INT_MAX };

typedef struct {
    keyword_t keyword;
    scontrol_command_t *run; // NULL for one of Slurm's that Jitney lacks
    int least_words;
    int most_words;
    const char *operands;
    const char *help; // NULL leaves it out of the help
} command_t;

static bool mode_all(session_t *session, char **words) {
    session->all = true;
    return true;
}

static bool mode_details(session_t *session, char **words) {
    session->details = true;
    return true;
}

static bool mode_hide(session_t *session, char **words) {
    session->all = false;
    session->details = false;
    return true;
}

static bool mode_one_line(session_t *session, char **words) {
    session->one_line = true;
    return true;
}

static bool mode_quiet(session_t *session, char **words) {
    session->quiet = true;
    return true;
}

static bool mode_verbose(session_t *session, char **words) {
    session->quiet = false;
    return true;
}

static bool finish(session_t *session, char **words) {
    session->finished = true;
    return true;
}

static bool help(session_t *session, char **words) {
    dispatch_print_help();
    return true;
}

static bool version(session_t *session, char **words) {
    options_print_version();
    return true;
}

static const command_t commands[] = {
    {{"show", 3}, scontrol_show, 1, 2, "KIND [NAME]", "show a job, node, partition, ..., or all of that kind"},
    {{"completing", 2}, scontrol_completing, 0, 0, "", "list the jobs that have ended and still hold a node"},
    {{"ping", 3}, scontrol_ping, 0, 0, "", "say whether the controller answers"},
    {{"write", 5}, scontrol_write, 1, 3, "batch_script JOB [FILE]", "save a job's script; FILE - is standard output"},
    {{"update", 1}, scontrol_update, 1, MANY, "KEY=VALUE...", "change a JobId=, NodeName= or PartitionName="},
    {{"create", 2}, scontrol_create, 1, MANY, "KEY=VALUE...", "add a PartitionName=, with the keys of slurm.conf"},
    {{"delete", 3}, scontrol_delete, 1, 2, "KEY=NAME", "remove a PartitionName=, or a NodeName= that has joined"},
    {{"hold", 4}, scontrol_hold, 1, MANY, "JOBS", "keep jobs from starting"},
    {{"uhold", 3}, scontrol_user_hold, 1, MANY, "JOBS", "the same, but their owners may release them"},
    {{"holdu", 5}, scontrol_user_hold, 1, MANY, .help = NULL},
    {{"release", 3}, scontrol_release, 1, MANY, "JOBS", "let held jobs start"},
    {{"requeue", 3}, scontrol_requeue, 1, MANY, "JOBS", "stop jobs and put them back in the queue"},
    {{"requeuehold", 8}, scontrol_requeue_hold, 1, MANY, "JOBS", "the same, and hold them"},
    {{"suspend", 2}, scontrol_suspend, 1, MANY, "JOBS", "pause jobs and lend out their CPUs"},
    {{"resume", 3}, scontrol_resume, 1, MANY, "JOBS", "let suspended jobs carry on"},
    {{"top", 3}, scontrol_top, 1, MANY, "JOBS", "put jobs ahead of their owner's others"},
    {{"notify", 1}, scontrol_notify, 2, MANY, "JOB MESSAGE", "write to a running job's error output"},
    {{"reconfigure", 3}, scontrol_reconfigure, 0, 0, "", "make the controller read slurm.conf again"},
    {{"version", 4}, version, 0, 0, "", "show the version"},
    {{"help", 2}, help, 0, 0, "", "show this help"},
    {{"quit", 4}, finish, 0, 0, "", "read no more commands"},
    {{"exit", 1}, .run = finish},
    {{"all", 3}, .run = mode_all},
    {{"details", 1}, .run = mode_details},
    {{"hide", 2}, .run = mode_hide},
    {{"oneliner", 1}, .run = mode_one_line},
    {{"quiet", 4}, .run = mode_quiet},
    {{"verbose", 4}, .run = mode_verbose},
    NOT_BUILT("abort", 5),
    NOT_BUILT("cancel_reboot", 3),
    NOT_BUILT("cluster", 2),
    NOT_BUILT("errnumstr", 2),
    NOT_BUILT("fsdampeningfactor", 3),
    NOT_BUILT("getaddrs", 8),
    NOT_BUILT("gethost", 7),
    NOT_BUILT("listpids", 1),
    NOT_BUILT("pidinfo", 3),
    NOT_BUILT("reboot_nodes", 3),
    NOT_BUILT("schedloglevel", 3),
    NOT_BUILT("setdebug", 2),
    NOT_BUILT("setdebugflags", 9),
    NOT_BUILT("shutdown", 8),
    NOT_BUILT("takeover", 8),
    NOT_BUILT("token", 3),
    NOT_BUILT("wait_job", 2),
};

void dispatch_print_help(void) {
    options_print_help(&scontrol_command_line, stdout);
    puts("\nCommands, which may be cut short:");
    for (const command_t *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (command->help) {
            AUTO_FREE char *usage = text_format("%s %s", command->keyword.name, command->operands);
            printf("  %-32s%s\n", usage, command->help);
        }
    }
    puts("\nJOBS is a list such as 7,8_2,9_[1-4], or JobName=NAME.");
    AUTO_FREE char *kinds = show_kinds();
    printf("KIND is one of %s.\n", kinds);
}

bool dispatch_command(session_t *session, char **words) {
    const command_t *command = FIND_KEYWORD(commands, words[0]);
    if (!command) {
        return reject("invalid keyword: %s", words[0]);
    }
    if (!command->run) {
        return reject_unsupported(command->keyword.name);
    }
    AUTO_ARRAY char **operands = NULL;
    for (ptrdiff_t index = 1; index < arrlen(words); index++) {
        arrput(operands, words[index]);
    }
    if (arrlen(operands) < command->least_words || arrlen(operands) > command->most_words) {
        return reject("too %s arguments for keyword:%s", arrlen(operands) < command->least_words ? "few" : "many",
                      words[0]);
    }
    return command->run(session, operands);
}
