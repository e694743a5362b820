#include "tests/simulation/workload.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "tests/simulation/accounts.h"
#include "tests/simulation/clients.h"
#include "tests/simulation/head.h"
#include "tests/simulation/host.h"
#include "tests/simulation/judge.h"

enum { LONGEST_RUN_MS = 9000, LONGEST_COMMAND_MS = 15000, RECENT_JOBS = 12 };

#define ENDLESS_NAME "endless"

static const caller_t administrator = {0};

static int64_t recent_job(simulation_t *simulation) {
    int64_t last = judge_last_job_id(simulation);
    return between(simulation, MAX(1, last - RECENT_JOBS), MAX(1, last));
}

static job_filter_t filter_for(int64_t id) {
    job_filter_t filter = {0};
    arrput(filter.ids, text_format("%" PRId64, id));
    return filter;
}

static job_filter_t any_jobs(simulation_t *simulation) {
    job_filter_t filter = filter_for(recent_job(simulation));
    text_append(&filter.ids[0], "%s", chance(simulation, 6) ? "_[2-3]" : "");
    return filter;
}

// A command's pid is the time at which it exits.
static caller_t command_of(simulation_t *simulation, int64_t uid) {
    return (caller_t){.uid = uid, .pid = simulation->steady_ms + between(simulation, 1, LONGEST_COMMAND_MS)};
}

static void add_wishes(simulation_t *simulation, job_request_t *request) {
    static const char *const partitions[] = {NULL, NULL, NULL, "urgent", "side", "side,main"};
    static const char *const kinds[] = {"afterok", "afterany", "afternotok", "after", "aftercorr"};
    request->partition = text_copy(ANY_OF(simulation, partitions));
    request->tasks = between(simulation, 1, 6);
    request->memory_mb = between(simulation, 0, 2) * 1000;
    request->time_limit_minutes = between(simulation, 0, 3);
    request->exclusive = chance(simulation, 8) && !request->partition;
    request->no_kill = chance(simulation, 8);
    request->licenses = text_copy(chance(simulation, 6) ? "tool" : NULL);
    request->gres_per_node = text_copy(chance(simulation, 6) ? "gpu:1" : NULL);
    request->min_nodes = chance(simulation, 6) ? MIN(request->tasks, 2) : 0;
    request->qos = text_copy(chance(simulation, 6) ? FAST_QOS : NULL);
    request->reservation = text_copy(chance(simulation, 10) && !request->partition ? "r" : NULL);
    request->begin_time_ms =
        chance(simulation, 10) ? head_wall_ms(simulation) + between(simulation, 1, LONGEST_RUN_MS) : 0;
    request->deadline_ms = chance(simulation, 20) ? head_wall_ms(simulation) + 4 * (int64_t)MS_PER_MINUTE : 0;
    if (chance(simulation, 4)) {
        const char *kind = ANY_OF(simulation, kinds);
        request->dependency = text_format("%s:%" PRId64, kind, recent_job(simulation));
    } else if (chance(simulation, 8)) {
        request->dependency = text_copy("singleton");
    }
}

static void submit(simulation_t *simulation) {
    static const struct {
        char *text;
        int64_t count;
    } arrays[] = {{"1-4", 4}, {"0-5%2", 6}, {"2,3,9", 3}};
    AUTO_RECORD(submission) submission = {.hold = chance(simulation, 12)};
    caller_t caller = command_of(simulation, FIRST_UID + between(simulation, 0, USER_COUNT - 1));
    int64_t task_count = 1;
    bool endless = chance(simulation, 8);
    add_wishes(simulation, &submission.request);
    submission.interactive = submission.lease.held = chance(simulation, 8);
    if (!submission.interactive) {
        int run_ms = endless ? 0 : (int)between(simulation, 1, LONGEST_RUN_MS);
        char *script = text_format(SCRIPT_FORMAT, run_ms, chance(simulation, 4) ? 3 : 0);
        submission.script = (bytes_t){script, strlen(script)};
    }
    if (!submission.interactive && chance(simulation, 6)) {
        size_t row = between(simulation, 0, COUNT_OF(arrays) - 1);
        submission.array = text_copy(arrays[row].text);
        task_count = arrays[row].count;
    }
    caller.tag = judge_submission(simulation, task_count);
    caller.answered = judge_answer;
    submission.request.comment = text_format("%" PRId64, caller.tag);
    submission.request.name = text_copy(endless ? ENDLESS_NAME : "job");
    submission.request.work_dir = text_copy("/");
    clients_ask(simulation, caller, &verb_job_submit, &submission);
}

static void act_on_job(simulation_t *simulation) {
    static const verb_t *const verbs[] = {&verb_job_hold,    &verb_job_release, &verb_job_requeue,
                                          &verb_job_suspend, &verb_job_resume,  &verb_job_top};
    AUTO_RECORD(job_action) action = {.filter = any_jobs(simulation)};
    action.hold = chance(simulation, 6);
    clients_ask(simulation, administrator, ANY_OF(simulation, verbs), &action);
}

static void cancel(simulation_t *simulation) {
    AUTO_RECORD(cancel_request) request = {.filter = any_jobs(simulation)};
    request.signal = chance(simulation, 4) ? SIGUSR1 : 0;
    clients_ask(simulation, administrator, &verb_job_cancel, &request);
}

static void update_job(simulation_t *simulation) {
    static const char *const fields[] = {"time_limit_minutes", "tasks",    "partition", "nice",      "array_throttle",
                                         "memory_mb",          "licenses", "qos",       "dependency"};
    AUTO_RECORD(job_update) update = {.filter = any_jobs(simulation)};
    add_wishes(simulation, &update.values);
    update.values.nice = between(simulation, 0, 100);
    update.array_throttle = between(simulation, 0, 2);
    arrput(update.fields, text_copy(ANY_OF(simulation, fields)));
    clients_ask(simulation, administrator, &verb_job_update, &update);
}

// An srun in a job that has started, a scancel of one of its steps, or the end of its salloc.
static void use_allocation(simulation_t *simulation) {
    const job_t *job = judge_started_job(simulation);
    if (!job) {
        return;
    }
    caller_t caller = command_of(simulation, job->uid);
    if (chance(simulation, 6)) {
        AUTO_RECORD(step_cancel) request = {.job = text_format("%" PRId64, job->id)};
        clients_ask(simulation, caller, &verb_step_cancel, &request);
    } else if (job->interactive && chance(simulation, 3)) {
        clients_ask(simulation, caller, &verb_job_finish, &(job_finish_t){.job_id = job->id});
    } else {
        step_request_t request = {.job_id = job->id, .request = {.name = "step", .work_dir = "/"}, .patient = true};
        request.wishes.overlap = chance(simulation, 3);
        request.request.tasks = between(simulation, 0, 2);
        clients_ask(simulation, caller, &verb_step_create, &request);
    }
}

static void set_node(simulation_t *simulation, const char *name, node_change_t change) {
    AUTO_RECORD(node_update) update = {.nodes = text_copy(name), .change = change, .values.reason = text_copy("test")};
    if (change != NODE_RESUME) {
        arrput(update.fields, text_copy("reason"));
    }
    clients_ask(simulation, administrator, &verb_node_update, &update);
}

static void change_node(simulation_t *simulation) {
    static const node_change_t changes[] = {NODE_SET_DOWN, NODE_DRAIN, NODE_RESUME, NODE_RESUME};
    AUTO_FREE char *name = text_format("n%" PRId64, between(simulation, 1, HOST_COUNT));
    set_node(simulation, name, ANY_OF(simulation, changes));
}

static void reserve(simulation_t *simulation) {
    static const verb_t *const verbs[] = {&verb_reservation_create, &verb_reservation_create, &verb_reservation_update,
                                          &verb_reservation_delete};
    AUTO_RECORD(reservation)
    reservation = {.name = text_copy("r"), .nodes = text_copy("n[2-3]"), .users = text_split("u1000 u1001", " ")};
    reservation.start_time_ms = head_wall_ms(simulation) + between(simulation, 0, LONGEST_RUN_MS);
    reservation.end_time_ms = reservation.start_time_ms + between(simulation, 1, 5) * MS_PER_MINUTE;
    reservation.flags = text_split(chance(simulation, 2) ? "IGNORE_JOBS,FLEX" : "IGNORE_JOBS", ",");
    clients_ask(simulation, administrator, ANY_OF(simulation, verbs), &reservation);
}

static void reconfigure(simulation_t *simulation) {
    head_write_conf(simulation, false);
    clients_ask(simulation, administrator, &verb_cluster_reconfigure, &(nothing_t){0});
}

static void change_partition(simulation_t *simulation, const char *state) {
    AUTO_RECORD(partition_change) change = {.name = text_copy("side")};
    arrput(change.settings, ((setting_t){text_copy("State"), text_copy(state)}));
    clients_ask(simulation, administrator, &verb_partition_update, &change);
}

static void toggle_partition(simulation_t *simulation) {
    change_partition(simulation, chance(simulation, 2) ? "UP" : "DOWN");
}

void workload_move(simulation_t *simulation) {
    static const struct {
        void (*make)(simulation_t *simulation);
        int weight;
    } moves[] = {{submit, 36},     {use_allocation, 20}, {act_on_job, 16}, {update_job, 7},      {cancel, 6},
                 {change_node, 6}, {reserve, 4},         {reconfigure, 3}, {accounts_change, 6}, {toggle_partition, 2}};
    int total = 0;
    for (size_t row = 0; row < COUNT_OF(moves); row++) {
        total += moves[row].weight;
    }
    size_t row = 0;
    for (int64_t left = between(simulation, 1, total); (left -= moves[row].weight) > 0;) {
        row++;
    }
    moves[row].make(simulation);
}

static void tidy_job(simulation_t *simulation, const job_t *job) {
    AUTO_RECORD(job_action) action = {.filter = filter_for(job->id)};
    bool waits = job_phase(job) == PHASE_WAITING;
    bool is_endless = job_is_under_way(job) && text_equal(job->request.name, ENDLESS_NAME);
    if (is_endless || (waits && (dependencies_can_never_be_met(job) || job->request.reservation))) {
        clients_ask(simulation, administrator, &verb_job_cancel, &(cancel_request_t){.filter = action.filter});
    } else if (waits && job->hold != HOLD_NONE) {
        clients_ask(simulation, administrator, &verb_job_release, &action);
    } else if (job->state == JOB_SUSPENDED && job_is_under_way(job)) {
        clients_ask(simulation, administrator, &verb_job_resume, &action);
    }
}

void workload_tidy(simulation_t *simulation) {
    clerk_t *clerk = head_at_rest(simulation);
    if (!clerk) {
        return;
    }
    AUTO_RECORD(recovery) stored = judge_read_store(simulation, clerk);
    accounts_lift_limits(simulation, &stored.snapshot.accounts);
    EACH(job, stored.snapshot.jobs) {
        tidy_job(simulation, job);
    }
    EACH(node, stored.snapshot.nodes) {
        if (node->drain || (node->down && !node->unheard)) {
            set_node(simulation, node->spec.name, NODE_RESUME);
        }
    }
    EACH(reservation, stored.snapshot.reservations) {
        clients_ask(simulation, administrator, &verb_reservation_delete, reservation);
    }
    EACH(story, stored.snapshot.partitions) {
        if (story->current.state != PARTITION_UP) {
            change_partition(simulation, "UP");
        }
    }
}
