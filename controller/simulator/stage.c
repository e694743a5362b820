#include "controller/simulator/stage.h"

#include <assert.h>
#include <inttypes.h>

static const int64_t CURTAIN_MS = 1000000000000; // the core takes a time of 0 for none
enum { FIRST_UID = 1000 };
#define SESSION "simulated"
#define SCRIPT "#!/bin/sh\n"

static int compare_endings(const actor_t *a, const actor_t *b) {
    return a->due_ms != b->due_ms ? COMPARE(a->due_ms, b->due_ms) : COMPARE(a, b);
}

DEFINE_TREE(endings, actor, link, compare_endings)

static int64_t seconds_played(int64_t time_ms) {
    return (time_ms - CURTAIN_MS) / MS_PER_S;
}

static void set_due(stage_t *stage, actor_t *actor, int64_t due_ms) {
    if (actor->due_ms) {
        RB_REMOVE(endings, &stage->endings, actor);
    }
    actor->due_ms = due_ms;
    if (due_ms) {
        RB_INSERT(endings, &stage->endings, actor);
    }
}

// The nodes follow the job's record, which says all that their orders would.
static void save_job(void *context, topic_t topic, const job_t *job) {
    stage_t *stage = context;
    actor_t *actor = &stage->actors[job->id - 1];
    int64_t left_ms = actor->job->run_s * MS_PER_S - job_run_time_ms(job, stage->now_ms);
    bool stopping = job->stopped_by != STOP_NONE && job_find_step(job, STEP_BATCH, NULL);
    set_due(stage, actor, stopping ? stage->now_ms : job->state == JOB_RUNNING ? stage->now_ms + left_ms : 0);
    actor->stopped_by = job->stopped_by;
    if (topic == TOPIC_JOB_STARTED) {
        actor->step = (step_id_t){job->id, job->restarts, STEP_BATCH};
        text_set(&actor->node, job->shares[0].node);
    } else if (topic == TOPIC_JOB_ENDED) {
        actor->end_s = seconds_played(stage->now_ms);
        actor->completed = job->state == JOB_COMPLETED;
        stage->ended++;
    }
}

static const identity_t *identify(void *context, int64_t uid, int64_t gid) {
    identity_t *identity = &((stage_t *)context)->identity;
    text_replace_formatted(&identity->user, "user%" PRId64, uid - FIRST_UID);
    return identity;
}

static void notify(stage_t *stage, char *node, const char *verb, const record_type_t *type, const void *record) {
    AUTO(bytes_free) bytes_t body = record_pack(type, record);
    AUTO_FREE char *error = NULL;
    bool taken =
        core_notice(stage->core, stage->now_ms, &(sender_t){.role = ROLE_NODE, .node = node}, verb, body, &error);
    assert(taken);
}

// What a trace cannot know of is left out.
static void simplify(settings_t *settings) {
    texts_free(&settings->node.prologs);
    texts_free(&settings->node.epilogs);
    settings->first_job_id = 1;
    settings->min_job_age_s = 1;
}

void stage_open(stage_t *stage, conf_t *conf, ptrdiff_t job_count) {
    *stage = (stage_t){.now_ms = CURTAIN_MS};
    arrsetcap(stage->actors, job_count); // the tree points into it
    world_t world = world_without_effects();
    world.context = stage;
    world.save_job = save_job;
    world.identify = identify;
    simplify(&conf->settings);
    stage->core = core_new(world, &(snapshot_t){0}, conf, stage->now_ms);
    core_pause(stage->core);
    registration_t registration = {.session = SESSION, .incarnation = SESSION, .agent.pretend = true};
    EACH(node, stage->core->cluster->conf.nodes) {
        notify(stage, node->name, VERB_NODE_REGISTER, registration_type(), &registration);
    }
}

void stage_close(stage_t *stage) {
    core_destroy(&stage->core);
    EACH(actor, stage->actors) {
        free(actor->node);
    }
    arrfree(stage->actors);
    free(stage->first_refusal);
    identity_clear(&stage->identity);
}

static void submit(stage_t *stage, const trace_job_t *job) {
    sender_t sender = {.role = ROLE_USER, .uid = FIRST_UID + job->user, .gid = FIRST_UID};
    submission_t submission = {
        .request = {.work_dir = "/", .tasks = job->processors, .time_limit_minutes = job->limit_minutes},
        .script = {SCRIPT, sizeof SCRIPT - 1},
    };
    AUTO_RECORD(submit_reply) reply = {0};
    arrput(stage->actors, ((actor_t){.job = job}));
    AUTO(answer_clear)
    answer_t answer = core_answer(stage->core, stage->now_ms, &sender, &verb_job_submit, &submission, &reply);
    if (problem_is_set(&answer.problem)) {
        (void)arrpop(stage->actors);
        stage->first_refusal = stage->refused++ ? stage->first_refusal : text_copy(problem_cause(&answer.problem));
    }
}

static void end_script(stage_t *stage, actor_t *actor) {
    AUTO_ARRAY step_result_t *ended = NULL;
    arrput(ended, ((step_result_t){.step = actor->step, .stopped_by = actor->stopped_by}));
    set_due(stage, actor, 0);
    notify(stage, actor->node, VERB_NODE_REPORT, report_type(), &(report_t){.session = SESSION, .ended = ended});
}

static int64_t arrival_ms(const trace_t *trace, ptrdiff_t index) {
    return index < arrlen(trace->jobs) ? CURTAIN_MS + trace->jobs[index].submit_s * MS_PER_S : INT64_MAX;
}

// With nothing running or still to come, the core's alarms could ring for ever without starting what still waits.
bool stage_step(stage_t *stage, const trace_t *trace, ptrdiff_t *next) {
    const actor_t *first = RB_MIN(endings, &stage->endings);
    int64_t time_ms = MIN(first ? first->due_ms : INT64_MAX, arrival_ms(trace, *next));
    if (time_ms == INT64_MAX) {
        return false;
    }
    int64_t alarm_ms = core_next_alarm_ms(stage->core);
    stage->now_ms = MAX(stage->now_ms, alarm_ms ? MIN(alarm_ms, time_ms) : time_ms);
    core_pause(stage->core);
    for (actor_t *actor; (actor = RB_MIN(endings, &stage->endings)) && actor->due_ms <= stage->now_ms;) {
        end_script(stage, actor);
    }
    for (; arrival_ms(trace, *next) <= stage->now_ms; ++*next) {
        submit(stage, &trace->jobs[*next]);
    }
    do {
        core_wake(stage->core, stage->now_ms);
    } while (core_next_alarm_ms(stage->core) == stage->now_ms);
    return true;
}
