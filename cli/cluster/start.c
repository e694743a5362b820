// Each kind of daemon starts when the kind before it serves, so none has to wait for a retry to get through.
#include "cli/cluster/start.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "cli/cluster/patience.h"
#include "cli/cluster/process.h"
#include "cli/cluster/signals.h"
#include "cli/cluster/stop.h"
#include "cli/cluster/survey.h"
#include "common/host/cluster_dir.h"

enum { STAGE_LIMIT_S = 90, HEAD_LIMIT_S = 5, SHORTEST_CALL_MS = 100, LONGEST_CALL_MS = 2000 };

typedef struct {
    const char *dir;
    daemon_t *daemons;
    client_t *client;
    node_listing_t survey; // the latest
} start_t;

// Gives a daemon of the stage that does not serve yet, or NULL.
typedef const daemon_t *find_laggard_t(start_t *start, const daemon_t *first_of_kind);

static const daemon_t *find_deaf_broker(start_t *start, const daemon_t *broker) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/" REQUEST_SOCKET, start->dir);
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool listening = connect(probe, (struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return listening ? NULL : broker;
}

static bool refresh_survey(start_t *start) {
    AUTO_RECORD(problem) problem = {0};
    node_listing_clear(&start->survey);
    return survey_take(start->client, &start->survey, &problem);
}

static const daemon_t *find_silent_controller(start_t *start, const daemon_t *controller) {
    return refresh_survey(start) ? NULL : controller;
}

static const daemon_t *find_unregistered_agent(start_t *start, const daemon_t *first_agent) {
    if (!refresh_survey(start)) {
        return first_agent;
    }
    EACH(daemon, start->daemons) {
        if (daemon->kind == DAEMON_AGENT && !survey_shows_ready(&start->survey, start->dir, daemon)) {
            return daemon;
        }
    }
    return NULL;
}

// Nodes may have been added to the file since a running controller read it.
static bool introduce_new_nodes(start_t *start, char **error) {
    bool any_new = false;
    EACH(daemon, start->daemons) {
        any_new |= daemon->kind == DAEMON_AGENT && !survey_find(&start->survey, daemon->node);
    }
    AUTO_CLIENT *client = client_new(start->dir);
    AUTO_RECORD(configuration) configuration = {0};
    AUTO_RECORD(problem) problem = {0};
    return !any_new || client_cluster_reconfigure(client, NULL, &configuration, &problem) ||
           fail(error, "the controller did not take the new nodes: %s", text_or(problem.detail, problem.message));
}

typedef struct {
    daemon_kind_t kind;
    find_laggard_t *find_laggard;
    const char *awaited;
    bool (*afterwards)(start_t *start, char **error);
} stage_t;

static const stage_t stages[] = {
    {DAEMON_BROKER, find_deaf_broker, "listen", NULL},
    {DAEMON_CONTROLLER, find_silent_controller, "answer", introduce_new_nodes},
    {DAEMON_AGENT, find_unregistered_agent, "register", NULL},
};

static bool blame(const char *dir, const daemon_t *daemon, const char *fault, char **error) {
    AUTO_FREE char *log = daemon_log_path(dir, daemon);
    AUTO_FREE char *words = daemon_last_words(dir, daemon);
    return fail(error, "%s %s; its log is %s%s", daemon->name, fault, log, words);
}

// Called again and again, as a daemon that seemed to run may have been dying.
static bool start_missing(start_t *start, daemon_kind_t last_kind, char **error) {
    EACH(daemon, start->daemons) {
        int status = 0;
        if (daemon_reap(daemon, &status)) {
            AUTO_FREE char *end = process_describe_end(status);
            return blame(start->dir, daemon, end, error);
        }
        if (daemon->kind <= last_kind && !daemon_is_running(start->dir, daemon) &&
            !daemon_start(start->dir, daemon, error)) {
            return false;
        }
    }
    return true;
}

static const daemon_t *first_of_kind(const daemon_t *daemons, daemon_kind_t kind) {
    EACH(daemon, daemons) {
        if (daemon->kind == kind) {
            return daemon;
        }
    }
    return NULL;
}

// A registration is a change too. The daemons are left running, and carry on by themselves when the disk does.
static bool warn_of_store_trouble(start_t *start) {
    AUTO_RECORD(cluster_info) info = {0};
    AUTO_RECORD(problem) problem = {0};
    if (client_cluster_info(start->client, NULL, &info, &problem) && info.store_trouble) {
        fprintf(stderr, "jitney up: warning: no job can start or end until this is mended: %s\n", info.store_trouble);
    }
    return info.store_trouble;
}

// A member's agent registers whenever the head can be reached, so it is left running if that is not now.
static bool run_stage(start_t *start, const stage_t *stage, const daemon_t *first, char **error) {
    bool needs_head = stage->kind == DAEMON_AGENT && !first_of_kind(start->daemons, DAEMON_CONTROLLER);
    patience_t patience = patience_new(STAGE_LIMIT_S * 1000);
    while (start_missing(start, stage->kind, error)) {
        // Calls are short, so that a daemon that exits is noticed, and grow for a machine that is busy.
        client_set_timeout(start->client, MIN(SHORTEST_CALL_MS + patience_waited_ms(&patience) / 2, LONGEST_CALL_MS));
        const daemon_t *laggard = stage->find_laggard(start, first);
        if (!laggard) {
            return !stage->afterwards || stage->afterwards(start, error);
        }
        if (signals_ask_to_stop()) {
            return fail(error, "interrupted while waiting for %s to %s", laggard->name, stage->awaited);
        }
        if (stage->kind == DAEMON_AGENT && warn_of_store_trouble(start)) {
            return true;
        }
        if (needs_head && patience_waited_ms(&patience) > HEAD_LIMIT_S * 1000) {
            fprintf(stderr,
                    "jitney up: warning: %s has not registered yet, and keeps trying; see the logs in %s/" LOG_FOLDER
                    "\n",
                    laggard->name, start->dir);
            return true;
        }
        if (!patience_pause(&patience)) {
            AUTO_FREE char *fault = text_format("did not %s within %d s", stage->awaited, STAGE_LIMIT_S);
            return blame(start->dir, laggard, fault, error);
        }
    }
    return false;
}

bool start_cluster(const char *dir, daemon_t *daemons, int64_t message_timeout_s, char **error) {
    start_t start = {.dir = dir, .daemons = daemons, .client = client_new(dir)};
    bool started = cluster_dir_mark_up(dir, message_timeout_s, error);
    for (const stage_t *stage = stages; started && stage < stages + COUNT_OF(stages); stage++) {
        const daemon_t *first = first_of_kind(daemons, stage->kind);
        started = !first || run_stage(&start, stage, first, error);
    }
    client_destroy(&start.client);
    node_listing_clear(&start.survey);
    if (!started) {
        stop_children(dir, daemons);
    }
    return started;
}
