// Random requests, on top of the checks that the rig makes after each.
#include <inttypes.h>

#include "controller/state/orders.h"
#include "tests/unit/controller/dice.h"
#include "tests/unit/controller/rig.h"

enum { NODE_COUNT = 4, MOVES = 200 };

static int64_t any_job(rig_t *rig, dice_t *dice) {
    return roll(dice, MAX(1, rig->stored.last_job_id - 15), MAX(1, rig->stored.last_job_id));
}

static void submit(rig_t *rig, dice_t *dice) {
    static const char *const kinds[] = {"afterok", "afterany", "afternotok", "after", "aftercorr"};
    AUTO_FREE char *dependency = text_format("%s:%" PRId64, kinds[roll(dice, 0, 4)], any_job(rig, dice));
    submission_t submission = {.hold = one_in(dice, 10)};
    submission.array = one_in(dice, 6) ? "1-5%2" : NULL;
    submission.request.tasks = roll(dice, 1, 9);
    submission.request.memory_mb = roll(dice, 0, 3) * 1000;
    submission.request.time_limit_minutes = roll(dice, 0, 20);
    submission.request.exclusive = one_in(dice, 5);
    submission.request.partition = one_in(dice, 3) ? "side,main" : NULL;
    submission.request.dependency = one_in(dice, 4) ? dependency : NULL;
    rig_try_submit(rig, submission);
}

static void act(rig_t *rig, dice_t *dice) {
    static const verb_t *const verbs[] = {&verb_job_cancel,  &verb_job_hold,   &verb_job_release, &verb_job_requeue,
                                          &verb_job_suspend, &verb_job_resume, &verb_job_top};
    const verb_t *verb = verbs[roll(dice, 0, COUNT_OF(verbs) - 1)];
    rig_act(rig, verb, any_job(rig, dice));
}

// As salloc and srun do, in jobs of any kind and state.
static void run_step(rig_t *rig, dice_t *dice) {
    int64_t job_id = any_job(rig, dice);
    bool is_sole = one_in(dice, 4);
    if (is_sole || one_in(dice, 4)) {
        job_id =
            rig_try_submit(rig, (submission_t){.interactive = true,
                                               .request = {.tasks = roll(dice, 1, 6), .no_kill = one_in(dice, 2)}});
    }
    step_request_t request = {
        .job_id = job_id,
        .request = {.work_dir = "/",
                    .tasks = roll(dice, 0, 4),
                    .time_limit_minutes = roll(dice, 0, 2),
                    .no_kill = one_in(dice, 2)},
        .wishes = {.sole = is_sole, .exact = !is_sole && one_in(dice, 2), .overlap = one_in(dice, 4)},
    };
    rig_ask(rig, &verb_step_create, &request, NULL);
    if (one_in(dice, 5)) {
        rig_ask(rig, &verb_job_finish, &(job_finish_t){.job_id = any_job(rig, dice)}, NULL);
    }
}

static void end_step(rig_t *rig, dice_t *dice) {
    if (arrlen(rig->steps)) {
        ptrdiff_t index = roll(dice, 0, arrlen(rig->steps) - 1);
        rig_end_step(rig, index, rig->steps[index].id.number == STEP_BATCH && one_in(dice, 4));
    }
}

static void set_node(rig_t *rig, int64_t number, node_change_t change) {
    AUTO_RECORD(node_update) update = {.nodes = text_format("n%" PRId64, number), .change = change};
    update.values.reason = text_copy("test");
    arrput(update.fields, text_copy("reason"));
    rig_ask(rig, &verb_node_update, &update, NULL);
}

static void change_node(rig_t *rig, dice_t *dice) {
    static const node_change_t changes[] = {NODE_SET_DOWN, NODE_DRAIN, NODE_RESUME, NODE_RESUME, NODE_RESUME};
    node_change_t change = changes[roll(dice, 0, COUNT_OF(changes) - 1)];
    set_node(rig, roll(dice, 1, NODE_COUNT), change);
}

static void pass_time(rig_t *rig, dice_t *dice) {
    rig_advance(rig, roll(dice, 1, 3 * MS_PER_MINUTE));
    if (one_in(dice, 4)) {
        rig_restart(rig);
    }
}

// With every node back and nothing held, all that can run does.
static void drain_queue(rig_t *rig) {
    for (int64_t number = 1; number <= NODE_COUNT; number++) {
        set_node(rig, number, NODE_SET_IDLE);
    }
    for (int64_t id = 1; id <= rig->stored.last_job_id; id++) {
        rig_act(rig, &verb_job_release, id);
    }
    do {
        while (arrlen(rig->steps)) {
            rig_end_step(rig, 0, 0);
        }
        for (int64_t id = 1; id <= rig->stored.last_job_id; id++) {
            const job_entry_t *job = job_table_find(&rig->core->cluster->jobs, id);
            if (job && job_record(job)->interactive) {
                rig_act(rig, &verb_job_cancel, id);
            }
        }
    } while (arrlen(rig->steps));
}

TEST_EACH(random_requests_lose_no_job_and_launch_none_twice, SEEDS) {
    static void (*const moves[])(rig_t *, dice_t *) = {submit,   submit,   submit,      act,       act,      end_step,
                                                       end_step, end_step, change_node, pass_time, run_step, run_step};
    AUTO_FREE char *conf = text_format("NodeName=n[1-%d] CPUs=4 RealMemory=4000\nMinJobAge=120\n%s"
                                       "PartitionName=main Nodes=ALL Default=YES\nPartitionName=side Nodes=n[2-4]\n",
                                       NODE_COUNT, _i % 2 ? "Prolog=/prolog\nEpilog=/epilog\n" : "");
    AUTO_RIG *rig = rig_new(conf);
    dice_t dice = dice_new(_i);
    for (int move = 0; move < MOVES; move++) {
        moves[roll(&dice, 0, COUNT_OF(moves) - 1)](rig, &dice);
    }
    drain_queue(rig);
    EACH(job, rig->stored.jobs) {
        ck_assert_msg(job_is_finished(job) || job->dependencies, "job %" PRId64 " is stuck", job->id);
    }
    ck_assert_int_eq(arrlen(rig->stored.steps), 0);
    ck_assert_int_eq(arrlen(rig->stored.jobs) + arrlen(rig->retired), rig->stored.last_job_id);
    EACH(launch, rig->launched) {
        for (const step_id_t *earlier = rig->launched; launch->number == STEP_BATCH && earlier < launch; earlier++) {
            if (step_ids_equal(*earlier, *launch)) {
                ck_abort_msg("job %" PRId64 " was launched twice", launch->job_id);
            }
        }
    }
}
