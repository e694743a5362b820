#include "cli/scontrol/job_sheet.h"

#include <inttypes.h>
#include <string.h>

#include "cli/scontrol/sheet.h"
#include "cli/show/gres.h"
#include "cli/show/job.h"
#include "common/notation/hostlist.h"
#include "common/notation/size.h"

#define UNKNOWN "Unknown"

static bool has_started(const job_t *job) {
    return job->state != JOB_PENDING && arrlen(job->shares) > 0;
}

static void print_identity(sheet_t *sheet, const job_row_t *row) {
    const job_t *job = &row->job;
    sheet_line(sheet, "JobId=%" PRId64, job->id);
    if (job->array.job_id) {
        sheet_add(sheet, "ArrayJobId=%" PRId64 " ArrayTaskId=%s", job->array.job_id,
                  sheet_keep(sheet, show_array_tasks(&job->array)));
    }
    if (job->array.throttle) {
        sheet_add(sheet, "ArrayTaskThrottle=%" PRId64, job->array.throttle);
    }
    sheet_add(sheet, "JobName=%s", text_or(job->request.name, ABSENT));
    sheet_line(sheet, "UserId=%s(%" PRId64 ") GroupId=%s(%" PRId64 ") MCS_label=N/A", text_or(job->user, "nobody"),
               job->uid, text_or(job->group, "nobody"), job->gid);
    sheet_line(sheet, "Priority=%" PRId64 " Nice=%" PRId64 " Account=%s QOS=%s", row->priority, job->request.nice,
               text_or(job->request.account, ABSENT), text_or(job->request.qos, ABSENT));
}

static void print_state(sheet_t *sheet, const job_row_t *row) {
    const job_t *job = &row->job;
    AUTO_TEXTS char **reason_words = text_split(text_or(row->reason, "None"), " ");
    sheet_line(sheet, "JobState=%s Reason=%s Dependency=%s", job_state_name(row->state),
               sheet_keep(sheet, texts_join(reason_words, "_")), text_or(row->dependency, ABSENT));
    sheet_line(sheet, "Requeue=%d Restarts=%" PRId64 " BatchFlag=%d Reboot=0 ExitCode=%" PRId64 ":%" PRId64,
               job->request.requeue != PREFER_NO, job->restarts, !job->interactive, job->exit_code, job->exit_signal);
}

static void print_times(sheet_t *sheet, const job_row_t *row) {
    const job_t *job = &row->job;
    sheet_line(sheet, "RunTime=%s TimeLimit=%s TimeMin=%s", sheet_keep(sheet, duration_format_full(row->run_time_s)),
               sheet_minutes(sheet, job->request.time_limit_minutes, "Partition_Limit"),
               sheet_minutes(sheet, job->request.time_min_minutes, "N/A"));
    sheet_line(sheet, "SubmitTime=%s EligibleTime=%s", sheet_time(sheet, job->submit_time_ms, UNKNOWN),
               sheet_time(sheet, row->eligible_time_ms, UNKNOWN));
    sheet_line(sheet, "AccrueTime=%s", sheet_time(sheet, row->accrue_time_ms, UNKNOWN));
    sheet_line(sheet, "StartTime=%s EndTime=%s Deadline=%s", sheet_time(sheet, row->start_time_ms, UNKNOWN),
               sheet_time(sheet, row->end_time_ms, UNKNOWN), sheet_time(sheet, job->request.deadline_ms, "N/A"));
    if (job->preempt_time_ms) {
        sheet_line(sheet, "PreemptEligibleTime=%s PreemptTime=%s", sheet_time(sheet, job->start_time_ms, UNKNOWN),
                   sheet_time(sheet, job->preempt_time_ms, "None"));
    }
    int64_t before_suspension_ms = MAX(0, job->suspend_time_ms - job->start_time_ms - job->suspended_ms);
    sheet_line(sheet, "SuspendTime=%s SecsPreSuspend=%" PRId64 " LastSchedEval=%s Scheduler=Main",
               sheet_time(sheet, job->suspend_time_ms, "None"), before_suspension_ms / 1000,
               sheet_time(sheet, MAX(job->submit_time_ms, job->start_time_ms), UNKNOWN));
}

static void print_place(sheet_t *sheet, const job_row_t *row) {
    const job_request_t *request = &row->job.request;
    sheet_line(sheet, "Partition=%s AllocNode:Sid=%s:%" PRId64, text_or(row->partition, ABSENT),
               text_or(request->submit_host, ABSENT), request->submit_session);
    sheet_line(sheet, "ReqNodeList=%s ExcNodeList=%s", text_or(request->required_nodes, ABSENT),
               text_or(request->excluded_nodes, ABSENT));
    sheet_line(sheet, "NodeList=%s", text_or(row->node_list, ""));
    if (!text_is_empty(row->planned_nodes)) {
        sheet_add(sheet, "SchedNodeList=%s", row->planned_nodes);
    }
    if (!text_is_empty(row->batch_host)) {
        sheet_line(sheet, "BatchHost=%s", row->batch_host);
    }
}

static void print_counts(sheet_t *sheet, const job_row_t *row) {
    const job_request_t *request = &row->job.request;
    AUTO_FREE char *nodes = text_format("%" PRId64, row->node_count);
    if (request->max_nodes && !has_started(&row->job)) {
        text_append(&nodes, "-%" PRId64, request->max_nodes);
    }
    sheet_line(sheet, "NumNodes=%s NumCPUs=%" PRId64 " NumTasks=%" PRId64 " CPUs/Task=%" PRId64 " ReqB:S:C:T=0:0:%s:%s",
               nodes, row->cpu_count, row->task_count, MAX(1, request->cpus_per_task),
               sheet_number(sheet, request->min_cores_per_socket, "*"),
               sheet_number(sheet, request->threads_per_core, "*"));
    sheet_line(sheet, "TRES=%s", sheet_keep(sheet, show_job_tres(row)));
    sheet_line(sheet, "Socks/Node=%s NtasksPerN:B:S:C=%" PRId64 ":0:%s:%s CoreSpec=*",
               sheet_number(sheet, request->min_sockets, "*"), request->tasks_per_node,
               sheet_number(sheet, request->tasks_per_socket, "*"), sheet_number(sheet, request->tasks_per_core, "*"));
}

// "CPU_IDs=0-3,6 Mem=500 GRES=gpu:1(IDX:0)"
static char *describe_share(const share_t *share) {
    AUTO_FREE char *ids = show_indices(share->cpus);
    AUTO_FREE char *gres = show_gres_of_share(share);
    return text_format("CPU_IDs=%s Mem=%" PRId64 " GRES=%s", ids, share->memory_mb, text_or(gres, ""));
}

// Neighbours with the same share have one line.
static void print_shares(sheet_t *sheet, const job_t *job) {
    const share_t *shares = job->shares;
    sheet_line(sheet, "JOB_GRES=%s", text_or(sheet_keep(sheet, show_gres_of_job(job)), ABSENT));
    AUTO_ARRAY char **nodes = NULL;
    EACH(share, shares) {
        arrput(nodes, share->node);
        AUTO_FREE char *held = describe_share(share);
        AUTO_FREE char *held_on_next = share == &arrlast(shares) ? NULL : describe_share(share + 1);
        if (!text_equal(held, held_on_next)) {
            sheet_line(sheet, "  Nodes=%s %s", sheet_keep(sheet, hostlist_fold(nodes)), held);
            arrfree(nodes);
        }
    }
}

static void print_needs(sheet_t *sheet, const job_row_t *row) {
    const job_request_t *request = &row->job.request;
    sheet_line(sheet, "MinCPUsNode=%" PRId64 " MinMemory%s=%s MinTmpDiskNode=%s", row->min_cpus_per_node,
               row->memory_per_cpu_mb ? "CPU" : "Node",
               sheet_keep(sheet, size_format_mb(row->memory_per_cpu_mb ? row->memory_per_cpu_mb : row->memory_mb)),
               sheet_keep(sheet, size_format_mb(request->tmp_disk_mb)));
    sheet_line(sheet, "Features=%s DelayBoot=00:00:00", text_or(request->features, ABSENT));
    if (!text_is_empty(row->reservation)) {
        sheet_line(sheet, "Reservation=%s", row->reservation);
    }
    if (!text_is_empty(request->preferred_features)) {
        sheet_line(sheet, "Prefer=%s", request->preferred_features);
    }
    sheet_line(sheet, "OverSubscribe=%s Contiguous=%d Licenses=%s Network=" ABSENT, show_job_sharing(row),
               request->contiguous, text_or(request->licenses, ABSENT));
}

static void print_comment(sheet_t *sheet, const char *key, const char *comment) {
    if (!text_is_empty(comment)) {
        sheet_line(sheet, "%s=%s ", key, comment);
    }
}

static void print_files(sheet_t *sheet, const job_row_t *row) {
    const job_t *job = &row->job;
    sheet_line(sheet, "Command=%s", text_or(sheet_keep(sheet, show_job_command(&job->request)), ABSENT));
    sheet_line(sheet, "WorkDir=%s", text_or(job->request.work_dir, ABSENT));
    print_comment(sheet, "AdminComment", job->admin_comment);
    print_comment(sheet, "SystemComment", job->failure);
    print_comment(sheet, "Comment", job->request.comment);
    if (job->interactive) {
        return;
    }
    sheet_line(sheet, "StdErr=%s", text_or(row->error_path, ""));
    sheet_line(sheet, "StdIn=%s", text_or(row->input_path, ""));
    sheet_line(sheet, "StdOut=%s", text_or(row->output_path, ""));
}

static void print_gres(sheet_t *sheet, const job_request_t *request) {
    const struct {
        const char *key;
        char *value;
    } lines[] = {
        {"CpusPerTres", show_per_gpu(request->cpus_per_gpu)},
        {"MemPerTres", show_per_gpu(request->memory_per_gpu_mb)},
        {"TresPerJob", show_gres_asked(request->gres_per_job)},
        {"TresPerNode", show_gres_asked(request->gres_per_node)},
        {"TresPerSocket", show_gres_asked(request->gres_per_socket)},
        {"TresPerTask", show_gres_asked(request->gres_per_task)},
        {"NtasksPerTRES", show_wish(request->tasks_per_gpu, NULL)},
    };
    for (size_t row = 0; row < COUNT_OF(lines); row++) {
        if (lines[row].value) {
            sheet_line(sheet, "%s=%s", lines[row].key, sheet_keep(sheet, lines[row].value));
        }
    }
}

static void print_extras(sheet_t *sheet, const job_t *job) {
    const job_request_t *request = &job->request;
    sheet_line(sheet, "Power=");
    print_gres(sheet, request);
    if (request->kill_on_invalid_dependency != PREFER_DEFAULT) { // the key is spelt as Slurm spells it
        sheet_line(sheet, "KillOInInvalidDependent=%s",
                   request->kill_on_invalid_dependency == PREFER_YES ? "Yes" : "No");
    }
    if (!text_is_empty(request->mail_types)) {
        sheet_line(sheet, "MailUser=%s MailType=%s", text_or(request->mail_user, text_or(job->user, ABSENT)),
                   request->mail_types);
    }
    sheet_line(sheet, "%s", "");
}

void job_sheet_print(const session_t *session, const job_row_t *row) {
    AUTO_SHEET sheet = {.one_line = session->one_line};
    print_identity(&sheet, row);
    print_state(&sheet, row);
    if (session->details) {
        sheet_line(&sheet, "DerivedExitCode=%" PRId64 ":%" PRId64, row->job.derived_exit_code,
                   row->job.derived_exit_signal);
    }
    print_times(&sheet, row);
    print_place(&sheet, row);
    print_counts(&sheet, row);
    if (session->details && has_started(&row->job)) {
        print_shares(&sheet, &row->job);
    }
    print_needs(&sheet, row);
    print_files(&sheet, row);
    print_extras(&sheet, &row->job);
}
