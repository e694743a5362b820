// step.create
#include <inttypes.h>
#include <string.h>

#include "common/limits.h"
#include "common/notation/cpu_bind.h"
#include "common/notation/gpu_bind.h"
#include "controller/requests/admission.h"
#include "controller/requests/allocations.h"
#include "controller/sched/step_layout.h"
#include "controller/state/lifecycle.h"
#include "controller/state/steps.h"

static bool check_wishes(const step_request_t *request, problem_t *problem) {
    const step_wishes_t *wishes = &request->wishes;
    AUTO(cpu_bind_clear) cpu_bind_t bind = {0};
    AUTO(gpu_bind_clear) gpu_bind_t gpu_bind = {0};
    AUTO_FREE char *error = NULL;
    if (strlen(text_or(wishes->cpu_bind, "")) > MAX_PATH_BYTES ||
        strlen(text_or(wishes->gpu_bind, "")) > MAX_PATH_BYTES || strlen(text_or(wishes->mpi, "")) > MAX_NAME_BYTES) {
        return refuse_with_detail(problem, PROBLEM_TOO_LONG,
                                  "the value of --cpu-bind, --gpu-bind or --mpi is too long");
    }
    if (!cpu_bind_parse(wishes->cpu_bind, &bind, &error) || !gpu_bind_parse(wishes->gpu_bind, &gpu_bind, &error)) {
        return refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "%s", error);
    }
    bool is_arbitrary = wishes->distribution == DISTRIBUTE_ARBITRARY;
    bool lists_tasks = arrlen(wishes->task_nodes) == (is_arbitrary ? MAX(request->request.tasks, 1) : 0);
    EACH(node, wishes->task_nodes) {
        lists_tasks &= !text_is_empty(*node);
    }
    if (!lists_tasks || (is_arbitrary && (!request->request.tasks || request->request.min_nodes))) {
        return refuse_with_detail(problem, PROBLEM_INVALID_VALUE,
                                  "an arbitrary distribution names a node for each task, and no count of nodes");
    }
    bool has_plane =
        wishes->plane_size >= (wishes->distribution == DISTRIBUTE_PLANE) && wishes->plane_size <= MAX_TASKS;
    return (has_plane && wishes->first_node >= 0) ||
           refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "the plane size or --relative is out of range");
}

static bool check_job(const cluster_t *cluster, const job_entry_t *job, const step_request_t *request,
                      problem_t *problem) {
    const job_t *record = job_record(job);
    job_stage_t stage = job_stage(record);
    if (stage == STAGE_OVER || stage == STAGE_QUEUED) {
        return refuse(problem, stage == STAGE_OVER ? PROBLEM_JOB_ENDED : PROBLEM_JOB_PENDING);
    }
    if (request->request.min_nodes > arrlen(record->shares)) {
        return refuse_with_detail(problem, PROBLEM_INVALID_NODE_COUNT, "Only allocated %td nodes asked for %" PRId64,
                                  arrlen(record->shares), request->request.min_nodes);
    }
    if (record->step_count >= cluster->conf.settings.max_step_count) {
        return refuse_with_hint(problem, PROBLEM_STEP_LIMIT, "MaxStepCount is %" PRId64,
                                cluster->conf.settings.max_step_count);
    }
    if (request->wishes.sole && (!record->interactive || arrlen(job->steps))) {
        return refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "the job has a script or another step");
    }
    return !request->wishes.interactive || !steps_find(job, STEP_INTERACTIVE) ||
           refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "the job has an interactive step already");
}

// The sender may have given up on an answer that was on its way.
static const step_t *find_own_step(const job_entry_t *job, const lease_t *lease) {
    EACH(step, job->steps) {
        if (lease->pid && record_equal(lease_type(), &(*step)->lease, lease)) {
            return *step;
        }
    }
    return NULL;
}

static bool grant(const cluster_t *cluster, const job_t *job, const step_t *step, step_grant_t *reply) {
    reply->step = step_copy(step);
    reply->job_name = text_copy(job->request.name);
    reply->append = cluster->conf.settings.job_file_append;
    reply->kill_wait_s = cluster->conf.settings.node.kill_wait_s;
    reply->settings = launch_settings_copy(&cluster->conf.settings.launch);
    return true;
}

// The step of a job that srun asked for has the job's nodes and tasks, and all else that it was given.
static void take_shape_of_job(step_t *step, const job_t *job) {
    job_request_t *request = &step->request;
    if (step->wishes.distribution != DISTRIBUTE_ARBITRARY) {
        request->min_nodes = request->max_nodes = arrlen(job->shares);
        request->tasks = 0;
        EACH(share, job->shares) {
            request->tasks += share->tasks;
        }
    }
    request->overcommit = job->request.overcommit;
    request->no_kill = job->request.no_kill;
}

static step_t new_step(const job_t *job, const step_request_t *request, const lease_t *lease) {
    step_t step = step_of_job(job, request->wishes.interactive ? STEP_INTERACTIVE : job->step_count);
    step.request = job_request_copy(&request->request);
    step.wishes = step_wishes_copy(&request->wishes);
    step.lease = lease_copy(lease);
    if (step.wishes.sole) {
        take_shape_of_job(&step, job);
    }
    return step;
}

bool handle_step_create(call_t *call, const step_request_t *request, step_grant_t *reply) {
    problem_t *problem = call->problem;
    job_entry_t *job = find_own_job(call, request->job_id);
    if (!job || !admit_values(call, &request->request, problem) || !check_wishes(request, problem)) {
        return false;
    }
    AUTO_RECORD(lease) lease = lease_of_sender(call->sender, request->start_ticks);
    const step_t *earlier = find_own_step(job, &lease);
    if (earlier) {
        return grant(call->cluster, job_record(job), earlier, reply);
    }
    if (!check_job(call->cluster, job, request, problem)) {
        return false;
    }
    AUTO_RECORD(step) step = new_step(job_record(job), request, &lease);
    bool is_open = job_stage(job_record(job)) == STAGE_READY && job_record(job)->state == JOB_RUNNING;
    if (step_lay_out(call->cluster, job, &step, problem) && (is_open || refuse(problem, PROBLEM_NODES_BUSY))) {
        return grant(call->cluster, job_record(job), step_start(call->cluster, job, &step), reply);
    }
    if (request->patient && problem->code == PROBLEM_NODES_BUSY) {
        call->awaited = (awaited_t){request->job_id, NO_STEP};
    }
    return false;
}
