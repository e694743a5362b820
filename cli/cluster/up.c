// jitney up
#include <stdio.h>
#include <unistd.h>

#include "cli/cluster/folder.h"
#include "cli/cluster/plan.h"
#include "cli/cluster/process.h"
#include "cli/cluster/signals.h"
#include "cli/cluster/start.h"
#include "cli/cluster/supervise.h"
#include "cli/commands.h"
#include "common/command/complain.h"
#include "common/notation/size.h"

#define PROGRAM "jitney up"

typedef struct {
    char *dir;
    shape_t shape;
    bool this_machine;
    bool foreground;
    daemon_kind_t only; // for --exec; DAEMON_SUPERVISOR if there is none
} up_options_t;

static bool set_memory(void *target, const option_t *option, const char *value, char **error) {
    int64_t *memory_mb = OPTION_MEMBER(int64_t, target, option);
    return (size_parse_mb(value, memory_mb) && *memory_mb > 0) ||
           fail(error, "--mem takes a size such as 500M or 16G, not \"%s\"", value);
}

static bool set_only(void *target, const option_t *option, const char *value, char **error) {
    static const char *const words[] = {
        [DAEMON_BROKER] = "broker", [DAEMON_CONTROLLER] = "controller", [DAEMON_AGENT] = "agent"};
    for (daemon_kind_t kind = DAEMON_BROKER; kind <= DAEMON_AGENT; kind++) {
        if (text_equal(value, words[kind])) {
            *OPTION_MEMBER(daemon_kind_t, target, option) = kind;
            return true;
        }
    }
    return fail(error, "--exec takes broker, controller or agent, not \"%s\"", value);
}

#define MEMBER(name) .offset = offsetof(up_options_t, name)
static const option_t options[] = {
    {0, "nodes", "COUNT", "pretend to be this many nodes, named n1, n2, ...", option_set_count, MEMBER(shape.nodes)},
    {0, "cpus", "COUNT", "the CPUs of each pretend node (4)", option_set_count, MEMBER(shape.cpus)},
    {0, "mem", "SIZE", "the memory of each pretend node (8000M)", set_memory, MEMBER(shape.memory_mb)},
    {0, "gpus", "COUNT", "the GPUs of each pretend node (none)", option_set_count, MEMBER(shape.gpus)},
    {0, "conf", "FILE", "pretend to be the cluster in this slurm.conf", option_set_text, MEMBER(shape.conf_path)},
    {0, "this-machine", NULL, "be one node, with the real cores and memory", option_set_flag, MEMBER(this_machine)},
    {0, "foreground", NULL, "stay, show the logs and restart daemons that die", option_set_flag, MEMBER(foreground)},
    {0, "exec", "DAEMON", "become the broker, controller or agent, for systemd", set_only, MEMBER(only)},
    DIR_OPTION(up_options_t),
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .summary =
        "Starts a cluster on this machine, or the daemons that a running one lacks, and returns when it can run\n"
        "jobs. With no options it is the cluster that last ran in the folder; the first time, this machine.",
    .options = options,
    .option_count = COUNT_OF(options),
};

static bool check_options(up_options_t *asked, char **error) {
    return shape_complete(&asked->shape, error) &&
           (!asked->only || !asked->foreground || fail(error, "--exec does not go with --foreground")) &&
           (!asked->this_machine || !shape_is_pretend(&asked->shape) ||
            fail(error, "--this-machine does not go with --conf, --nodes, --cpus, --mem or --gpus"));
}

// Leaves the shape to start in `asked`.
static bool settle_shape(up_options_t *asked, bool running, conf_t *conf, char **error) {
    AUTO_RECORD(shape) last = {0};
    if (!shape_recall(asked->dir, &last, error)) {
        return false;
    }
    if (!asked->this_machine && !shape_is_pretend(&asked->shape)) {
        record_assign(shape_type(), &asked->shape, &last);
    } else if (last.host.part != HOST_ALONE) {
        return fail(error,
                    "%s holds the %s of a cluster of several hosts: start it with no options, or give this "
                    "cluster a --dir of its own",
                    asked->dir, host_part_name(last.host.part));
    }
    if (!running && last.host.part == HOST_ALONE) {
        return shape_adopt(asked->dir, &asked->shape, conf, error);
    }
    AUTO_FREE char *last_options = shape_describe(&last);
    return shape_matches(&asked->shape, &last)
               ? shape_read_conf(asked->dir, &last, conf, error)
               : fail(error,
                      "another cluster (%s) is running in %s: stop it with `jitney down`, which keeps the queue, or "
                      "give this one a --dir of its own",
                      last_options, asked->dir);
}

// A head's broker and agent need only MessageTimeout, so a bad edit of slurm.conf does not keep them from restarting.
static bool do_without_conf(const up_options_t *asked, conf_t *conf) {
    return asked->shape.host.part == HOST_HEAD && (asked->only == DAEMON_BROKER || asked->only == DAEMON_AGENT) &&
           cluster_dir_is_up(asked->dir, &conf->settings.message_timeout_s);
}

static void warn(const char *dir, const conf_t *conf) {
    EACH(warning, conf->shown.warnings) {
        fprintf(stderr, PROGRAM ": warning: %s\n", *warning);
    }
    AUTO_FREE char *barrier = geteuid() == 0 ? folder_find_barrier(dir) : NULL;
    if (barrier) {
        fprintf(stderr, PROGRAM ": warning: only root can use this cluster, as others cannot enter %s\n", barrier);
    }
}

static void announce(const char *dir, const host_conf_t *host, const daemon_t *daemons, bool was_running) {
    size_t nodes = 0;
    size_t started = 0;
    EACH(daemon, daemons) {
        nodes += daemon->kind == DAEMON_AGENT;
        started += daemon->child != 0;
    }
    if (host->part == HOST_ALONE) {
        printf("The cluster in %s is %sup, with %zu node%s.\n", dir, started ? "" : "already ", nodes,
               nodes == 1 ? "" : "s");
    } else {
        printf("This host (%s) is %sup as a cluster's %s, in %s.\n", host->name, started ? "" : "already ",
               host_part_name(host->part), dir);
    }
    EACH(daemon, daemons) {
        if (was_running && daemon->child) {
            printf("Started %s, which was missing.\n", daemon->name);
        }
    }
    AUTO_FREE char *found = cluster_dir_find();
    AUTO_FREE char *found_absolute = realpath(found, NULL);
    if (!text_equal(found_absolute, dir)) {
        printf("Commands find it after: export " CLUSTER_DIR_VARIABLE "=%s\n", dir);
    }
    fflush(stdout);
}

// A host that has no such daemon is no failure, or a service manager would keep trying.
static bool become_daemon(const up_options_t *asked, const daemon_t *daemons, int64_t message_timeout_s, char **error) {
    const daemon_t *chosen = NULL;
    EACH(daemon, daemons) {
        if (daemon->kind == asked->only && chosen) {
            return fail(error, "--exec runs one agent, and the cluster in %s has several pretend nodes", asked->dir);
        }
        chosen = daemon->kind == asked->only ? daemon : chosen;
    }
    if (!chosen) {
        printf("This host has no such daemon to run.\n");
        return true;
    }
    return cluster_dir_mark_up(asked->dir, message_timeout_s, error) && process_become(chosen->command, error);
}

static bool bring_up(up_options_t *asked, char **error) {
    AUTO(folder_unlock) int lock = NO_LOCK;
    if (!check_options(asked, error) || !folder_prepare(&asked->dir, error) || !folder_lock(asked->dir, &lock, error)) {
        return false;
    }
    AUTO_DAEMONS *running = daemons_find_running(asked->dir);
    if (asked->foreground && running && running->kind == DAEMON_SUPERVISOR) {
        return fail(error, "another `" PROGRAM " --foreground` looks after the cluster in %s", asked->dir);
    }
    AUTO_RECORD(conf) conf = {0};
    if (!settle_shape(asked, running, &conf, error) && !do_without_conf(asked, &conf)) {
        return false;
    }
    if (!running) {
        warn(asked->dir, &conf);
    }
    AUTO_DAEMONS *daemons = plan_daemons(asked->dir, &asked->shape, &conf);
    if (asked->only) {
        return become_daemon(asked, daemons, conf.settings.message_timeout_s, error);
    }
    signals_hold();
    if (!start_cluster(asked->dir, daemons, conf.settings.message_timeout_s, error)) {
        return asked->foreground && signals_ask_to_stop();
    }
    announce(asked->dir, &asked->shape.host, daemons, running);
    return !asked->foreground || supervise(asked->dir, daemons, &lock, error);
}

int up_main(int argc, char **argv) {
    up_options_t asked = {.dir = cluster_dir_own()};
    options_parse_or_exit(&command_line, argc, argv, &asked);
    AUTO_FREE char *error = NULL;
    bool done = bring_up(&asked, &error);
    if (!done) {
        complain(PROGRAM, "%s", error);
    }
    free(asked.dir);
    shape_clear(&asked.shape);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
