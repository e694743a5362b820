#include "controller/requests/core.h"

#include "common/limits.h"
#include "controller/requests/call.h"
#include "controller/requests/officers.h"
#include "controller/state/leases.h"
#include "controller/state/node_service.h"
#include "controller/state/orders.h"
#include "controller/state/statistics.h"

#define DEFINE_UNTYPED(name, ...)                                                \
    static bool untyped_##name(call_t *call, const void *request, void *reply) { \
        return handle_##name(call, request, reply);                              \
    }
VERBS(DEFINE_UNTYPED)

typedef struct {
    const verb_t *verb;
    bool (*handle)(call_t *call, const void *request, void *reply);
    role_t least_role;
} route_t;

// clang-format off
#define ROUTE(name, least_role) {&verb_##name, untyped_##name, least_role}
static const route_t routes[] = {
    ROUTE(account_list,          ROLE_READER),
    ROUTE(account_change,        ROLE_USER), // coordinators may
    ROUTE(account_shares,        ROLE_READER),
    ROUTE(cluster_info,          ROLE_READER),
    ROUTE(cluster_configuration, ROLE_READER),
    ROUTE(cluster_reconfigure,   ROLE_ADMIN),
    ROUTE(cluster_statistics,    ROLE_READER),
    ROUTE(cluster_recount,       ROLE_ADMIN),
    ROUTE(event_replay,          ROLE_READER),
    ROUTE(event_snapshot,        ROLE_READER),
    ROUTE(history_list,          ROLE_READER),
    ROUTE(job_submit,            ROLE_USER),
    ROUTE(job_list,              ROLE_READER),
    ROUTE(job_priorities,        ROLE_READER),
    ROUTE(job_script,            ROLE_USER),
    ROUTE(job_why,               ROLE_READER),
    ROUTE(job_cancel,            ROLE_USER),
    ROUTE(job_update,            ROLE_USER),
    ROUTE(job_hold,              ROLE_USER),
    ROUTE(job_release,           ROLE_USER),
    ROUTE(job_requeue,           ROLE_USER),
    ROUTE(job_suspend,           ROLE_USER), // refused job by job, as in Slurm
    ROUTE(job_resume,            ROLE_USER),
    ROUTE(job_top,               ROLE_USER),
    ROUTE(job_notify,            ROLE_USER),
    ROUTE(license_list,          ROLE_READER),
    ROUTE(job_run,               ROLE_USER),
    ROUTE(job_await,             ROLE_USER),
    ROUTE(job_finish,            ROLE_USER),
    ROUTE(step_create,           ROLE_READER), // root on a member may, in its own job that runs there
    ROUTE(step_await,            ROLE_READER),
    ROUTE(step_list,             ROLE_READER),
    ROUTE(step_cancel,           ROLE_READER),
    ROUTE(node_list,             ROLE_READER),
    ROUTE(node_update,           ROLE_ADMIN),
    ROUTE(node_delete,           ROLE_ADMIN),
    ROUTE(reservation_list,      ROLE_READER),
    ROUTE(reservation_create,    ROLE_ADMIN),
    ROUTE(reservation_update,    ROLE_ADMIN),
    ROUTE(reservation_delete,    ROLE_ADMIN),
    ROUTE(partition_list,        ROLE_READER),
    ROUTE(partition_create,      ROLE_ADMIN),
    ROUTE(partition_update,      ROLE_ADMIN),
    ROUTE(partition_delete,      ROLE_ADMIN),
};
// clang-format on

static const route_t *find_route(const char *name) {
    for (size_t row = 0; row < COUNT_OF(routes); row++) {
        if (text_equal(routes[row].verb->name, name)) {
            return &routes[row];
        }
    }
    return NULL;
}

const verb_t *core_find_verb(const char *name) {
    const route_t *route = find_route(name);
    return route ? route->verb : NULL;
}

role_t core_least_role(const verb_t *verb) {
    const route_t *route = find_route(verb->name);
    return route ? route->least_role : ROLE_READER;
}

core_t *core_new(world_t world, snapshot_t *snapshot, conf_t *conf, int64_t now_ms) {
    core_t *core = NEW(core_t);
    core->cluster = cluster_new(world, snapshot, conf, now_ms);
    scheduler_init(&core->scheduler, core->cluster);
    return core;
}

void core_destroy(core_t **core) {
    if (*core) {
        scheduler_clear(&(*core)->scheduler);
        cluster_destroy(&(*core)->cluster);
        free(TAKE(*core));
    }
}

void answer_clear(answer_t *answer) {
    problem_clear(&answer->problem);
    pages_free(&answer->pages);
    long_answer_destroy(&answer->unfinished);
}

static void schedule(core_t *core, void (*how)(scheduler_t *scheduler)) {
    int64_t cycle_count = core->cluster->statistics.cycles.count;
    int64_t start_us = statistics_now_us(core->cluster);
    how(&core->scheduler);
    orders_flush(core->cluster);
    statistics_time_cycles(core->cluster, cycle_count, start_us);
}

static void settle(core_t *core) {
    if (!core->paused) {
        schedule(core, scheduler_settle);
    }
}

static void move_clock(core_t *core, int64_t now_ms) {
    core->cluster->now_ms = now_ms;
    settle(core);
}

void core_pause(core_t *core) {
    core->paused = true;
}

void core_resume(core_t *core) {
    if (TAKE(core->paused)) {
        settle(core);
    }
}

void core_wake(core_t *core, int64_t now_ms) {
    core->paused = false;
    core->cluster->now_ms = now_ms;
    schedule(core, scheduler_wake);
}

int64_t core_next_alarm_ms(core_t *core) {
    return scheduler_next_alarm_ms(&core->scheduler);
}

void core_tick(core_t *core, int64_t now_ms) {
    move_clock(core, now_ms);
    nodes_count_second(core->cluster);
    leases_count_second(core->cluster);
    quota_patrol(core->cluster);
    settle(core);
    job_table_fold(&core->cluster->jobs);
}

static bool check_role(const route_t *route, const sender_t *sender, problem_t *problem) {
    bool is_for_readers = route->least_role == ROLE_READER && !(route->verb->changes && sender->uid == NO_UID);
    if (sender->role == ROLE_READER && !is_for_readers) {
        return refuse_with_detail(problem, PROBLEM_DENIED, "%s may only read",
                                  sender->uid == NO_UID ? "a monitor's key" : "root on this host");
    }
    return (sender->role >= route->least_role && sender->role <= ROLE_ADMIN) ||
           refuse_with_hint(problem, PROBLEM_WRONG_USER, "only an administrator may do that");
}

// An operator is an administrator for jobs, accounts and reservations, and not for nodes, partitions or the cluster.
static sender_t promote(const sender_t *sender, admin_level_t level, const route_t *route) {
    bool is_operators = route->least_role != ROLE_ADMIN || text_starts_with(route->verb->name, "reservation.");
    sender_t promoted = *sender;
    promoted.role =
        level == LEVEL_ADMINISTRATOR || (level == LEVEL_OPERATOR && is_operators) ? ROLE_ADMIN : sender->role;
    return promoted;
}

bool core_read_request(const verb_t *verb, bytes_t body, void *request, problem_t *problem) {
    AUTO_FREE char *error = NULL;
    return record_unpack_bounded(verb->request(), body, MAX_REQUEST_ITEMS, request, &error) ||
           refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", error);
}

static void do_slice(answer_t *answer, const call_t *call) {
    long_answer_t *unfinished = answer->unfinished;
    if (!unfinished->proceed(unfinished, call)) {
        answer->pages = TAKE(unfinished->pages);
        if (!answer->pages) {
            array_put_snugly(answer->pages, bytes_copy(EMPTY_BODY.data, EMPTY_BODY.size));
        }
        long_answer_destroy(&answer->unfinished);
    }
}

answer_t core_answer(core_t *core, int64_t now_ms, const sender_t *sender, const verb_t *verb, const void *request,
                     void *reply) {
    core->paused &= verb == &verb_job_submit && !((const submission_t *)request)->test_only;
    move_clock(core, now_ms);
    int64_t start_us = statistics_now_us(core->cluster);
    const route_t *route = find_route(verb->name);
    admin_level_t level = sender_level(core->cluster, sender);
    sender_t promoted = promote(sender, level, route);
    answer_t answer = {0};
    call_t call = {.cluster = core->cluster,
                   .scheduler = &core->scheduler,
                   .sender = &promoted,
                   .is_by_operator = level == LEVEL_OPERATOR,
                   .problem = &answer.problem};
    if (check_role(route, &promoted, call.problem) && route->handle(&call, request, reply)) {
        answer.pages = call.pages;
        answer.unfinished = TAKE(call.unfinished);
        if (answer.unfinished) {
            do_slice(&answer, &call);
        } else if (!answer.pages) {
            array_put_snugly(answer.pages, record_pack(verb->reply(), reply));
        }
    }
    long_answer_destroy(&call.unfinished);
    answer.awaited = call.awaited;
    settle(core);
    statistics_count_request(core->cluster, verb->name, sender->uid, start_us);
    return answer;
}

void core_continue(core_t *core, int64_t now_ms, const sender_t *sender, answer_t *answer) {
    core->paused = false;
    move_clock(core, now_ms);
    sender_t promoted =
        promote(sender, sender_level(core->cluster, sender), find_route(answer->unfinished->verb->name));
    do_slice(answer, &(call_t){.cluster = core->cluster, .scheduler = &core->scheduler, .sender = &promoted});
}

answer_t core_request(core_t *core, int64_t now_ms, const sender_t *sender, const verb_t *verb, bytes_t body) {
    answer_t answer = {0};
    AUTO_FREE void *request = memory_allocate(verb->request()->size);
    AUTO_FREE void *reply = memory_allocate(verb->reply()->size);
    if (core_read_request(verb, body, request, &answer.problem)) {
        answer = core_answer(core, now_ms, sender, verb, request, reply);
    }
    record_clear(verb->request(), request);
    record_clear(verb->reply(), reply);
    return answer;
}

static bool take_lease_check(core_t *core, int64_t now_ms, const sender_t *sender, bytes_t body, char **error) {
    AUTO_RECORD(lease_check) answer = {0};
    if (!record_unpack(lease_check_type(), body, &answer, error)) {
        return false;
    }
    core_wake(core, now_ms);
    leases_take_answer(core->cluster, sender->host, &answer);
    settle(core);
    return true;
}

bool core_notice(core_t *core, int64_t now_ms, const sender_t *sender, const char *verb, bytes_t body, char **error) {
    if (sender->role == ROLE_BROKER && text_equal(verb, VERB_LEASE_CHECK)) {
        return take_lease_check(core, now_ms, sender, body, error);
    }
    if (sender->role != ROLE_NODE || text_is_empty(sender->node)) {
        return fail(error, "only agents send notices");
    }
    move_clock(core, now_ms);
    int64_t start_us = statistics_now_us(core->cluster);
    AUTO_RECORD(registration) registration = {0};
    AUTO_RECORD(report) report = {0};
    if (text_equal(verb, VERB_NODE_REPORT) && record_unpack(report_type(), body, &report, error)) {
        handle_node_report(core->cluster, sender->node, &report);
    } else if (text_equal(verb, VERB_NODE_REGISTER) && record_unpack(registration_type(), body, &registration, error)) {
        handle_node_register(core->cluster, sender->node, &registration);
    } else {
        return *error ? false : fail(error, "there is no notice %s", text_or(verb, ""));
    }
    settle(core);
    statistics_count_request(core->cluster, verb, sender->uid, start_us);
    return true;
}
