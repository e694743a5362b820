#include "cli/web/monitor.h"

#include <pthread.h>
#include <time.h>

#include "common/host/clock.h"

enum { SURVEY_LIFE_MS = 4000, QUESTION_TIMEOUT_MS = 5000, NS_PER_MS = 1000 * 1000 };

// Whoever needs both locks takes `asking` first.
struct monitor {
    view_t view; // first, so that a view leads back to its monitor
    pthread_mutex_t viewing;
    pthread_cond_t changed;
    int64_t announced_revision;

    pthread_mutex_t asking; // guards the next three
    client_t *client;
    int64_t surveyed_at_ms;
    int64_t surveyed_layout;

    reach_t reach;
    bool full_view;
};

client_t *monitor_connect(const monitor_t *monitor, char **error) {
    client_t *client = reach_cluster(&monitor->reach, error);
    if (!client) {
        return NULL;
    }
    if (!monitor->full_view) {
        client_use_public_view(client);
    }
    client_set_timeout(client, QUESTION_TIMEOUT_MS);
    return client;
}

monitor_t *monitor_new(const reach_t *reach, bool full_view, char **error) {
    client_t *client = monitor_connect(&(monitor_t){.reach = *reach, .full_view = full_view}, error);
    if (!client) {
        return NULL;
    }
    monitor_t *monitor = NEW(monitor_t);
    *monitor = (monitor_t){
        .view = view_new(clock_steady_ms()),
        .viewing = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .asking = PTHREAD_MUTEX_INITIALIZER,
        .client = client,
        .reach = reach_copy(reach),
        .full_view = full_view,
    };
    return monitor;
}

view_t *monitor_change(monitor_t *monitor) {
    pthread_mutex_lock(&monitor->viewing);
    return &monitor->view;
}

void monitor_commit(view_t **view) {
    monitor_t *monitor = (monitor_t *)*view;
    if (monitor->announced_revision != monitor->view.revision) {
        monitor->announced_revision = monitor->view.revision;
        pthread_cond_broadcast(&monitor->changed);
    }
    pthread_mutex_unlock(&monitor->viewing);
}

void monitor_release(const view_t **view) {
    pthread_mutex_unlock(&((monitor_t *)*view)->viewing);
}

void monitor_await_change(monitor_t *monitor, int64_t revision, int64_t timeout_ms) {
    int64_t until_ms = clock_steady_ms() + timeout_ms;
    struct timespec until = {.tv_sec = until_ms / MS_PER_S, .tv_nsec = until_ms % MS_PER_S * NS_PER_MS};
    AUTO_VIEW *view = monitor_change(monitor);
    while (view->revision == revision &&
           pthread_cond_clockwait(&monitor->changed, &monitor->viewing, CLOCK_MONOTONIC, &until) == 0) {
    }
}

static int64_t layout_changes(monitor_t *monitor) {
    AUTO_VIEW *view = monitor_change(monitor);
    return view->layout_changes;
}

static bool check_in_touch(monitor_t *monitor, problem_t *problem) {
    AUTO_VIEW *view = monitor_change(monitor);
    return !view->trouble || refuse_with_detail(problem, PROBLEM_UNREACHABLE, "%s", view->trouble);
}

// What PrivateData hides is left empty.
static bool is_hidden(problem_t *problem) {
    bool hidden = problem->code == PROBLEM_DENIED;
    if (hidden) {
        problem_clear(problem);
    }
    return hidden;
}

// The clock is asked for last, so that it is fresh when it is set.
static bool fetch_survey(client_t *client, survey_t *survey, problem_t *problem) {
    return (client_node_list(client, &(node_query_t){0}, &survey->nodes, problem) || is_hidden(problem)) &&
           (client_partition_list(client, NULL, &survey->partitions, problem) || is_hidden(problem)) &&
           client_cluster_statistics(client, NULL, &survey->statistics, problem) &&
           client_cluster_info(client, NULL, &survey->info, problem);
}

static bool survey_unless_fresh(monitor_t *monitor, int64_t life_ms, problem_t *problem) {
    int64_t layout = layout_changes(monitor);
    if (layout == monitor->surveyed_layout && clock_steady_ms() - monitor->surveyed_at_ms < life_ms) {
        return true;
    }
    AUTO_RECORD(survey) survey = {0};
    bool fetched = fetch_survey(monitor->client, &survey, problem);
    monitor->surveyed_at_ms = clock_steady_ms();
    if (fetched) {
        monitor->surveyed_layout = layout;
        AUTO_CHANGE *view = monitor_change(monitor);
        view_set_survey(view, &survey, clock_steady_ms());
    }
    return fetched;
}

bool monitor_catch_up_on_layout(monitor_t *monitor, problem_t *problem) {
    pthread_mutex_lock(&monitor->asking);
    bool done = survey_unless_fresh(monitor, INT64_MAX, problem);
    pthread_mutex_unlock(&monitor->asking);
    return done;
}

// While the cluster is lost, nobody waits behind a question that will not be answered.
static bool take_turn_to_ask(monitor_t *monitor, problem_t *problem) {
    if (!check_in_touch(monitor, problem)) {
        return false;
    }
    pthread_mutex_lock(&monitor->asking);
    if (!check_in_touch(monitor, problem)) {
        pthread_mutex_unlock(&monitor->asking);
        return false;
    }
    return true;
}

const view_t *monitor_look(monitor_t *monitor) {
    AUTO_RECORD(problem) problem = {0}; // an old survey will do
    if (take_turn_to_ask(monitor, &problem)) {
        survey_unless_fresh(monitor, SURVEY_LIFE_MS, &problem);
        pthread_mutex_unlock(&monitor->asking);
    }
    return monitor_change(monitor);
}

bool monitor_ask(monitor_t *monitor, const verb_t *verb, const void *request, void *reply, problem_t *problem) {
    if (!take_turn_to_ask(monitor, problem)) {
        return false;
    }
    bool answered = client_call(monitor->client, verb, request, reply, problem);
    pthread_mutex_unlock(&monitor->asking);
    return answered;
}
