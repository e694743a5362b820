#include <string.h>

#include "common/command/options.h"
#include "common/host/cluster_dir.h"
#include "common/host/log.h"
#include "common/host/program.h"
#include "nodeagent/agent.h"
#include "nodeagent/hardware.h"

typedef struct {
    agent_options_t agent;
    bool describe;
} arguments_t;

#define MEMBER(name) .offset = offsetof(arguments_t, name)

static const option_t options[] = {
    {0, "dir", "DIR", "the cluster's folder on this host, as an absolute path", option_set_text, MEMBER(agent.dir)},
    {0, "node", "NAME", "the node to serve; by default, this host's name", option_set_text, MEMBER(agent.node)},
    {0, "features", "A,B", "the features of a node that slurm.conf does not name", option_add_texts,
     MEMBER(agent.features)},
    {0, "pretend", NULL, "claim whatever hardware the node is said to have", option_set_flag, MEMBER(agent.pretend)},
    {0, "stop-jobs", NULL, "stop the jobs that the node's last agent left running, and exit", option_set_flag,
     MEMBER(agent.stop_jobs)},
    {0, "describe", NULL, "print this machine's hardware as slurm.conf has it, and exit", option_set_flag,
     MEMBER(describe)},
};

static const command_line_t command_line = {
    .program = "jitney-nodeagent",
    .summary = "Runs one node's jobs for the controller. They run on when it exits.",
    .options = options,
    .option_count = COUNT_OF(options),
};

static void arguments_clear(arguments_t *arguments) {
    free(arguments->agent.dir);
    free(arguments->agent.node);
    texts_free(&arguments->agent.features);
}

static bool describe(char **error) {
    hardware_t hardware = {0};
    AUTO_RECORD(inventory) inventory = {0};
    if (!hardware_find(&hardware, &inventory, error)) {
        return false;
    }
    AUTO_FREE char *line = hardware_describe(&hardware);
    puts(line);
    return true;
}

static bool serve(agent_options_t *agent, char **error) {
    agent->dir = agent->dir ? agent->dir : cluster_dir_own();
    agent->node = agent->node ? agent->node : program_host_name();
    if (!text_starts_with(agent->dir, "/")) {
        return fail(error, "the cluster's folder must be an absolute path, which '%s' is not", agent->dir);
    }
    if (text_is_empty(agent->node) || agent->node[0] == '.' || strchr(agent->node, '/')) {
        return fail(error, "'%s' cannot be a node's name", agent->node);
    }
    return agent_run(agent, error);
}

int main(int argc, char **argv) {
    AUTO(arguments_clear) arguments_t arguments = {0};
    options_parse_or_exit(&command_line, argc, argv, &arguments);
    AUTO_FREE char *error = NULL;
    if (!(arguments.describe ? describe(&error) : serve(&arguments.agent, &error))) {
        log_error("%s", error);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
