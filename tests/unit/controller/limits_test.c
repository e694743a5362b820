#include <inttypes.h>

#include "common/accounts/book.h"
#include "common/accounts/caps.h"
#include "common/notation/index_set.h"
#include "common/protocol/tres.h"
#include "tests/unit/controller/dice.h"
#include "tests/unit/controller/rig.h"

#define CLUSTER                                            \
    "AccountingStorageEnforce=limits,qos\nGresTypes=gpu\n" \
    "NodeName=n[1-4] CPUs=4 RealMemory=8000 Gres=gpu:2\n"  \
    "PartitionName=main Nodes=ALL Default=YES\nPartitionName=side Nodes=n[3-4]\n"
#define FAIR_SHARE "PriorityType=priority/multifactor PriorityWeightFairshare=1000 PriorityWeightAge=100\n"

enum { USERS = 3, MOVES = 150 };

// Users u1 and u2 are in the account lab, which is in dept; u3 is in dept itself. All may use the QOS fast.
static book_t department(void) {
    book_t book = {0};
    arrput(book.associations, ((association_t){.account = text_copy("dept"),
                                               .parent = text_copy(ROOT_ACCOUNT),
                                               .shares = 1,
                                               .qos = text_split("fast normal", " ")}));
    arrput(book.associations, ((association_t){.account = text_copy("lab"), .parent = text_copy("dept"), .shares = 1}));
    for (int uid = 1; uid <= USERS; uid++) {
        const char *account = uid < USERS ? "lab" : "dept";
        arrput(book.associations,
               ((association_t){.account = text_copy(account), .user = text_format("u%d", uid), .shares = 1}));
        arrput(book.users, ((account_user_t){.name = text_format("u%d", uid), .default_account = text_copy(account)}));
    }
    arrput(book.qos, qos_named("fast"));
    book_sort(&book);
    return book;
}

static rig_t *rig_with_book(const char *conf, const book_t *book) {
    rig_t *rig = rig_new(conf);
    rig_do(rig, &verb_account_change, &(account_change_t){.put = *book}, NULL);
    return rig;
}

TEST(preempted_job_does_not_take_the_room_back_though_it_is_older) {
    AUTO_RECORD(book) book = department();
    arrput(book_qos(&book, "fast")->preempts, text_copy(USUAL_QOS));
    AUTO_RIG *rig = rig_with_book(CLUSTER "PreemptType=preempt/qos PreemptMode=REQUEUE\n", &book);
    rig_become(rig, 1);
    int64_t victim = SUBMIT(rig, .tasks = 16);
    int64_t urgent = SUBMIT(rig, .tasks = 16, .qos = "fast");
    rig_obey(rig);
    assert_status(rig, urgent, "RUNNING n[1-4]");
    assert_status(rig, victim, "PENDING Resources");
}

static char *why(rig_t *rig, int64_t job_id) {
    AUTO_FREE char *job = text_format("%" PRId64, job_id);
    AUTO_RECORD(explanation) explanation = {0};
    rig_do(rig, &verb_job_why, &(question_t){job, "+0000"}, &explanation);
    return texts_join(explanation.sentences, " ");
}

TEST(why_names_the_limit_its_owner_and_the_numbers) {
    AUTO_RECORD(book) book = department();
    caps_set(&book_account(&book, "dept")->caps, CAP_GROUP_TRES, TRES_CPU, 6);
    caps_set(&book_qos(&book, "fast")->caps, CAP_USER_JOBS, NULL, 1);
    AUTO_RIG *rig = rig_with_book(CLUSTER, &book);
    rig_become(rig, 1);
    SUBMIT(rig, .tasks = 4, .qos = "fast");
    AUTO_FREE char *second = why(rig, SUBMIT(rig, .qos = "fast"));
    assert_contains(second,
                    "Job 2 is kept back by a limit (QOSMaxJobsPerUserLimit). MaxJobs of QOS fast is 1, and the job "
                    "counts as 1 on top of 1 for this user.");
    rig_become(rig, 3);
    AUTO_FREE char *text = why(rig, SUBMIT(rig, .tasks = 4));
    assert_contains(text, "Job 3 is kept back by a limit (AssocGrpCpuLimit). GrpTRES of account dept is cpu=6, and the "
                          "job counts as cpu=4 on top of cpu=4.");
    assert_contains(text, "With --ntasks=2 it would start now.");
}

TEST(why_says_what_the_priority_is_made_of) {
    AUTO_RECORD(book) book = department();
    AUTO_RIG *rig = rig_with_book(CLUSTER FAIR_SHARE, &book);
    rig_become(rig, 1);
    SUBMIT(rig, .tasks = 16, .time_limit_minutes = 60);
    int64_t greedy = SUBMIT(rig, .tasks = 16, .time_limit_minutes = 60, .nice = 5);
    rig_become(rig, 2);
    SUBMIT(rig, .tasks = 16, .time_limit_minutes = 60);
    rig_advance(rig, 10 * MS_PER_MINUTE);
    AUTO_FREE char *text = why(rig, greedy);
    assert_contains(text, "One job goes before it: job 3, planned for 09:00. Its priority is 245: 0 of 100 for its "
                          "wait, 250 of 1000 for fair share, -5 for --nice.");
}

// The limits as they were rolled. What stands against them is counted anew from the stored jobs, and not by the meters.
typedef struct {
    const char *account; // with those beneath it
    const char *user;
    const char *qos;
    cap_kind_t kind;
    const char *tres;
    int64_t value;
} rolled_limit_t;

static rolled_limit_t any_limit(dice_t *dice, book_t *book) {
    static const struct {
        const char *name;
        int64_t least, most;
    } resources[] = {{TRES_CPU, 2, 10}, {TRES_MEMORY, 2000, 12000}, {TRES_NODE, 1, 3}, {"gres/gpu", 1, 4}};
    static const cap_kind_t kinds[] = {CAP_GROUP_JOBS,   CAP_GROUP_SUBMITTED, CAP_GROUP_TRES, CAP_GROUP_TRES,
                                       CAP_JOB_TRES,     CAP_NODE_TRES,       CAP_USER_JOBS,  CAP_USER_SUBMITTED,
                                       CAP_ACCOUNT_JOBS, CAP_ACCOUNT_TRES,    CAP_USER_TRES,  CAP_USER_TRES};
    rolled_limit_t limit = {.kind = kinds[roll(dice, 0, COUNT_OF(kinds) - 1)], .value = roll(dice, 1, 4)};
    limit.value *= cap_measure(limit.kind) == MEASURE_SUBMITTED ? 4 : 1;
    if (cap_counts_tres(limit.kind)) {
        int64_t row = roll(dice, 0, COUNT_OF(resources) - 1);
        limit.tres = resources[row].name;
        limit.value = roll(dice, resources[row].least, resources[row].most);
    }
    if (cap_is_for_qos_only(limit.kind) || one_in(dice, 3)) {
        limit.qos = "fast";
    } else {
        limit.account = one_in(dice, 2) ? "dept" : "lab";
        limit.user = limit.account[0] == 'l' && one_in(dice, 2) ? "u1" : NULL;
    }
    caps_set(limit.qos ? &book_qos(book, limit.qos)->caps
                       : &book_association(book, limit.account, limit.user, NULL)->caps,
             limit.kind, limit.tres, limit.value);
    return limit;
}

static bool is_bound_by(const rolled_limit_t *limit, const job_t *job) {
    if (limit->qos) {
        return text_equal(job->request.qos, limit->qos);
    }
    return limit->user ? text_equal(job->user, limit->user)
                       : text_equal(limit->account, "dept") || text_equal(job->request.account, limit->account);
}

static bool counts_with(const rolled_limit_t *limit, const job_t *job, const job_t *other) {
    const bool together[] = {
        [SCOPE_JOB] = job == other,
        [SCOPE_GROUP] = true,
        [SCOPE_ACCOUNT] = text_equal(job->request.account, other->request.account),
        [SCOPE_USER] = job->uid == other->uid,
    };
    return is_bound_by(limit, other) && together[cap_scope(limit->kind)];
}

static int64_t standing_against(const rig_t *rig, const rolled_limit_t *limit, const job_t *job) {
    measure_t measure = cap_measure(limit->kind);
    AUTO_TEXTS char **nodes = NULL;
    int64_t sum = 0;
    EACH(other, rig->stored.jobs) {
        if (!counts_with(limit, job, other) || job_state_is_final(other->state)) {
            continue;
        }
        AUTO_INDEX_SET tasks = index_set_of(other->array.tasks);
        sum += measure == MEASURE_SUBMITTED ? MAX(1, index_set_count(&tasks))
                                            : measure == MEASURE_RUNNING && job_is_under_way(other);
        for (const share_t *share = other->shares;
             limit->tres && job_is_under_way(other) && share < other->shares + arrlen(other->shares); share++) {
            AUTO_AMOUNTS *tres = NULL;
            tres_add_share(&tres, share);
            int64_t count = amounts_count(tres, limit->tres, NULL);
            bool is_counted = text_equal(limit->tres, TRES_NODE) && texts_contain(nodes, share->node);
            sum = measure == MEASURE_TRES_ON_NODE ? MAX(sum, count) : sum + (is_counted ? 0 : count);
            arrput(nodes, text_copy(share->node));
        }
    }
    return sum;
}

static void submit_any(rig_t *rig, dice_t *dice) {
    submission_t submission = {.array = one_in(dice, 6) ? "1-4" : NULL};
    job_request_t *request = &submission.request;
    request->tasks = roll(dice, 1, 6);
    request->min_nodes = one_in(dice, 5);
    request->max_nodes = request->min_nodes * 3;
    request->memory_mb = roll(dice, 0, 3) * 1000;
    request->time_limit_minutes = roll(dice, 1, 20);
    request->exclusive = one_in(dice, 8);
    request->gres_per_job = one_in(dice, 3) ? "gpu:2" : NULL;
    request->partition = one_in(dice, 3) ? "side,main" : NULL;
    request->qos = one_in(dice, 2) ? "fast" : NULL;
    rig_become(rig, roll(dice, 1, USERS));
    rig_try_submit(rig, submission);
    rig_become(rig, 0);
}

static void make_move(rig_t *rig, dice_t *dice) {
    static const verb_t *const verbs[] = {&verb_job_cancel, &verb_job_suspend, &verb_job_resume, &verb_job_hold,
                                          &verb_job_release};
    int64_t move = roll(dice, 1, 20);
    if (move <= 8) {
        submit_any(rig, dice);
    } else if (move <= 13 && arrlen(rig->steps)) {
        rig_end_step(rig, roll(dice, 0, arrlen(rig->steps) - 1), 0);
    } else if (move <= 17) {
        const verb_t *verb = verbs[roll(dice, 0, COUNT_OF(verbs) - 1)];
        rig_act(rig, verb, roll(dice, 1, MAX(1, rig->stored.last_job_id)));
    } else if (move <= 19) {
        rig_advance(rig, roll(dice, 1, 5 * MS_PER_MINUTE));
    } else {
        rig_restart(rig);
    }
}

// Limits of one kind override each other, so each is rolled once.
static rolled_limit_t *any_limits(dice_t *dice, book_t *book) {
    rolled_limit_t *limits = NULL;
    while (arrlen(limits) < 4) {
        AUTO_RECORD(book) trial = book_copy(book);
        rolled_limit_t limit = any_limit(dice, &trial);
        bool is_new = true;
        EACH(other, limits) {
            is_new &= other->kind != limit.kind || !text_equal(other->tres, limit.tres);
        }
        if (is_new) {
            book_clear(book);
            *book = TAKE(trial);
            arrput(limits, limit);
        }
    }
    return limits;
}

TEST_EACH(no_limit_is_ever_passed, SEEDS) {
    static const char *const policies[] = {CLUSTER, CLUSTER FAIR_SHARE, CLUSTER "SchedulerType=sched/builtin\n",
                                           CLUSTER "PreemptType=preempt/qos PreemptMode=REQUEUE\n"};
    dice_t dice = dice_new(_i);
    AUTO_RECORD(book) book = department();
    AUTO_ARRAY rolled_limit_t *limits = any_limits(&dice, &book);
    arrput(book_qos(&book, "fast")->preempts, text_copy(USUAL_QOS));
    AUTO_RIG *rig = rig_with_book(policies[_i % COUNT_OF(policies)], &book);
    for (int move = 0; move < MOVES; move++) {
        make_move(rig, &dice);
        EACH(limit, limits) {
            EACH(job, rig->stored.jobs) {
                if (is_bound_by(limit, job) && standing_against(rig, limit, job) > limit->value) {
                    ck_abort_msg("move %d: job %" PRId64 " passes %s %s=%" PRId64, move, job->id,
                                 cap_kind_name(limit->kind), text_or(limit->tres, "jobs"), limit->value);
                }
            }
        }
    }
    ck_assert_int_gt(arrlen(rig->launched), 0);
}
