#include <inttypes.h>
#include <signal.h>

#include "tests/unit/controller/rig.h"

#define CONF                                                                               \
    "GresTypes=gpu\nSlurmdTimeout=20\nNodeName=n[1-3] CPUs=4 RealMemory=4000 Gres=gpu:2\n" \
    "PartitionName=main Nodes=ALL Default=YES\n"
#define SALLOC(rig, ...) \
    rig_submit(rig, (submission_t){.interactive = true, .lease.held = true, .request = {__VA_ARGS__}})

static char *join(const int64_t *numbers) {
    char *text = text_copy("");
    EACH(number, numbers) {
        text_append(&text, "%" PRId64, *number);
    }
    return text;
}

// "n1:RANKS/CPUS ...", or the refusal's code. Each call is by a process of its own.
static char *srun(rig_t *rig, step_request_t request) {
    AUTO_RECORD(step_grant) grant = {0};
    request.job_id = 1;
    request.request.work_dir = "/";
    rig->sender.pid++;
    if (!rig_ask(rig, &verb_step_create, &request, &grant)) {
        return text_copy(problem_code_name(rig->problem.code));
    }
    char *layout = NULL;
    EACH(part, grant.step.parts) {
        AUTO_FREE char *ranks = join(part->ranks);
        AUTO_FREE char *cpus = join(part->share.cpus);
        text_append(&layout, "%s%s:%s/%s", layout ? " " : "", part->share.node, ranks, cpus);
    }
    return layout;
}

#define assert_srun(rig, expected, ...) assert_owned_text(srun(rig, (step_request_t){__VA_ARGS__}), expected)

static const struct {
    step_request_t request;
    const char *layout;
} layouts[] = {
    {{.request.tasks = 0}, "n1:0/0123 n2:1/0123 n3:2/0123"},
    {{.request.tasks = 2}, "n1:0/0123 n2:1/0123"},
    {{.request.tasks = 5, .wishes.exact = true}, "n1:01/01 n2:23/01 n3:4/0"},
    {{.request.tasks = 5, .wishes = {.exact = true, .distribution = DISTRIBUTE_CYCLIC}}, "n1:03/01 n2:14/01 n3:2/0"},
    {{.request.tasks = 7, .wishes = {.exact = true, .pack = true}}, "n1:0123/0123 n2:45/01 n3:6/0"},
    {{.request = {.tasks = 4, .tasks_per_node = 2}}, "n1:01/0123 n2:23/0123"},
    {{.request = {.tasks = 6, .required_nodes = "n3"}}, "n1:012/0123 n3:345/0123"},
    {{.request = {.excluded_nodes = "n1", .cpus_per_task = 3}, .wishes.exact = true}, "n2:0/012 n3:1/012"},
    {{.request.cpus_per_task = 2, .wishes.exact = true}, "n1:01/0123 n2:23/0123 n3:45/0123"},
    {{.request = {.cpus_per_task = 2, .required_nodes = "n2"}, .wishes.exact = true}, "n2:01/0123"},
    {{.request = {.tasks = 6, .min_nodes = 1, .max_nodes = 1, .overcommit = true}}, "n1:012345/0123"},
    {{.request = {.tasks = 1, .gres_per_node = "gpu:1", .cpus_per_gpu = 3}, .wishes.exact = true}, "n1:0/012"},
    {{.request.tasks_per_gpu = 1}, "n1:01/0123 n2:23/0123 n3:45/0123"},
    {{.request.tasks = 13}, "too_many_cpus"},
    {{.request.cpus_per_task = 5}, "too_many_cpus"},
    {{.request = {.tasks = 600, .min_nodes = 1, .max_nodes = 1, .overcommit = true}}, "too_many_cpus"},
    {{.request.min_nodes = 4}, "invalid_node_count"},
    {{.wishes.first_node = 3}, "invalid_node_count"},
    {{.request.memory_mb = 1001}, "invalid_memory"},
    {{.request.gres_per_job = "gpu:7"}, "invalid_gres"},
    {{.request.required_nodes = "n9"}, "never_fits"},
    {{.request.excluded_nodes = "n[1-3]"}, "too_many_cpus"},
    {{.wishes.distribution = DISTRIBUTE_PLANE}, "invalid_value"},
    {{.wishes.distribution = DISTRIBUTE_ARBITRARY}, "invalid_value"},
};

TEST_EACH(step_is_laid_out_within_its_job, COUNT_OF(layouts)) {
    AUTO_RIG *rig = rig_new(CONF);
    SALLOC(rig, .min_nodes = 3, .min_cpus_per_node = 4, .memory_mb = 1000, .gres_per_node = "gpu:2");
    assert_owned_text(srun(rig, layouts[_i].request), layouts[_i].layout);
}

TEST(steps_share_out_the_cpus_and_only_the_memory_and_gpus_that_they_name) {
    AUTO_RIG *rig = rig_new(CONF);
    SALLOC(rig, .tasks = 4, .min_nodes = 1, .max_nodes = 1, .memory_mb = 1000, .gres_per_node = "gpu:1");
    assert_srun(rig, "n1:0/0", .wishes.exact = true, .request = {.memory_mb = 600, .gres_per_node = "gpu:1"});
    assert_srun(rig, "n1:0/1", .wishes.exact = true);
    assert_srun(rig, "nodes_busy", .wishes.exact = true, .request.memory_mb = 600);
    assert_srun(rig, "nodes_busy", .wishes.exact = true, .request.gres_per_job = "gpu:1");
    assert_srun(rig, "nodes_busy", .request.tasks = 1);
    assert_srun(rig, "n1:0/0123", .wishes.overlap = true, .request.memory_mb = 600);
    rig_restart(rig);
    assert_srun(rig, "n1:01/23", .wishes.exact = true, .request.tasks = 2);
    rig_end_step(rig, 0, 0);
    assert_srun(rig, "n1:0/0", .wishes.exact = true, .request = {.memory_mb = 600, .gres_per_node = "gpu:1"});
}

TEST(step_takes_over_the_jobs_cpus_per_task_unless_it_would_not_fit) {
    AUTO_RIG *rig = rig_new(CONF);
    SALLOC(rig, .tasks = 2, .cpus_per_task = 2, .min_nodes = 1, .max_nodes = 1);
    assert_srun(rig, "n1:0/01", .wishes = {.exact = true, .overlap = true}, .request.tasks = 1);
    assert_srun(rig, "n1:012/012", .wishes = {.exact = true, .overlap = true}, .request.tasks = 3);
}

TEST(srun_that_asks_again_gets_the_step_that_it_has) {
    AUTO_RIG *rig = rig_new(CONF);
    SALLOC(rig, .tasks = 1);
    assert_srun(rig, "n1:0/0", .request.tasks = 1);
    rig->sender.pid--;
    assert_srun(rig, "n1:0/0", .request.tasks = 1);
    ck_assert_int_eq(rig_job(rig, 1)->step_count, 1);
}

TEST(job_of_srun_gets_its_step_with_its_submission_only_if_it_starts_at_once) {
    AUTO_RIG *rig = rig_new(CONF);
    run_request_t request = {
        .submission = {.interactive = true, .request = {.work_dir = "/", .min_nodes = 3, .min_cpus_per_node = 4}},
        .step = {.request.work_dir = "/", .wishes.sole = true},
    };
    for (int64_t job_id = 1; job_id <= 2; job_id++) {
        AUTO_RECORD(run_reply) reply = {0};
        ck_assert(rig_ask(rig, &verb_job_run, &request, &reply));
        ck_assert_int_eq(reply.submitted.job_id, job_id);
        ck_assert_int_eq(arrlen(reply.grant.step.parts), job_id == 1 ? 3 : 0);
    }
    ck_assert_int_eq(rig_job(rig, 2)->state, JOB_PENDING);
}

TEST(only_the_owner_runs_steps_in_a_job) {
    AUTO_RIG *rig = rig_new(CONF);
    rig_become(rig, 7);
    SALLOC(rig, .tasks = 1);
    rig_become(rig, 0);
    assert_srun(rig, "denied", .request.tasks = 1);
}

TEST(node_is_held_until_the_tasks_there_have_gone) {
    AUTO_RIG *rig = rig_new(CONF);
    SUBMIT(rig, .min_nodes = 2);
    assert_srun(rig, "n2:0/0", .request.required_nodes = "n2");
    rig_end_step(rig, 0, 0);
    assert_status(rig, 1, "COMPLETING n2");
    ck_assert_int_eq(rig->steps[0].told_to_stop, STOP_CANCEL);
    rig_obey(rig);
    assert_status(rig, 1, "COMPLETED n[1-2]");
    ck_assert_int_eq(rig->last_step.state, JOB_CANCELLED);
}

TEST(job_of_srun_ends_as_its_worst_task_did) {
    AUTO_RIG *rig = rig_new(CONF);
    SALLOC(rig, .min_nodes = 2);
    assert_srun(rig, "n1:0/0 n2:1/0", .wishes.sole = true);
    rig_end_step(rig, 1, 9);
    rig_restart(rig);
    rig_end_step(rig, 0, 2);
    ck_assert_int_eq(rig_job(rig, 1)->state, JOB_FAILED);
    ck_assert_int_eq(rig_job(rig, 1)->exit_code, 9);
}

TEST(steps_own_time_limit_does_not_run_while_the_job_is_suspended) {
    AUTO_RIG *rig = rig_new(CONF);
    SUBMIT(rig, .tasks = 1);
    assert_srun(rig, "n1:0/0", .request.time_limit_minutes = 2);
    rig_advance(rig, MS_PER_MINUTE);
    ck_assert(rig_act(rig, &verb_job_suspend, 1));
    ck_assert_int_eq(rig->steps[1].last_signal, SIGSTOP);
    rig_advance(rig, (int64_t)10 * MS_PER_MINUTE);
    ck_assert(rig_act(rig, &verb_job_resume, 1));
    rig_advance(rig, MS_PER_MINUTE - 1);
    ck_assert_int_eq(rig->steps[1].told_to_stop, STOP_NONE);
    rig_advance(rig, 1);
    rig_obey(rig);
    ck_assert_int_eq(rig->last_step.state, JOB_TIMEOUT);
    assert_status(rig, 1, "RUNNING n1");
}

static void answer_lease_check(rig_t *rig, const char *host, bool gone) {
    core_tick(rig->core, rig->now_ms += MS_PER_S);
    EACH(tenant, rig->last_check.tenants) {
        tenant->gone = gone;
    }
    AUTO(bytes_free) bytes_t body = record_pack(lease_check_type(), &rig->last_check);
    AUTO_FREE char *error = NULL;
    sender_t broker = {.role = ROLE_BROKER, .host = (char *)host};
    ck_assert(core_notice(rig->core, rig->now_ms, &broker, VERB_LEASE_CHECK, body, &error));
}

TEST(only_the_broker_on_its_host_can_say_that_salloc_has_gone) {
    AUTO_RIG *rig = rig_new(CONF);
    rig->sender = (sender_t){.role = ROLE_ADMIN, .pid = 77, .host = "login"};
    SALLOC(rig, .tasks = 1);
    rig_restart(rig);
    answer_lease_check(rig, "login", false);
    answer_lease_check(rig, "w1", true);
    assert_status(rig, 1, "RUNNING n1");
    answer_lease_check(rig, "login", true);
    assert_status(rig, 1, "CANCELLED n1");
}

TEST(job_without_a_script_is_never_requeued) {
    AUTO_RIG *rig = rig_new(CONF);
    SALLOC(rig, .tasks = 1, .requeue = PREFER_YES);
    ck_assert(!rig_act(rig, &verb_job_requeue, 1));
    assert_srun(rig, "n1:0/0", .request.tasks = 1);
    AUTO_RECORD(node_update) update = {.nodes = text_copy("n1"), .change = NODE_SET_DOWN};
    update.values.reason = text_copy("test");
    arrput(update.fields, text_copy("reason"));
    rig_do(rig, &verb_node_update, &update, NULL);
    ck_assert_int_eq(rig_job(rig, 1)->state, JOB_NODE_FAIL);
    ck_assert_int_eq(rig->last_step.state, JOB_NODE_FAIL);
}
