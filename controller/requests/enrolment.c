#include "controller/requests/enrolment.h"

#include "controller/sched/qos.h"
#include "controller/sched/quota.h"
#include "controller/state/accounts.h"

// The job as it stands in the queue, if it is being changed.
static const job_entry_t *queued_job(const call_t *call, const job_t *job) {
    return job->id ? job_table_find(&call->cluster->jobs, job->id) : NULL;
}

// The first that the owner has with the account, in any of the job's partitions.
static const association_entry_t *find_member(const cluster_t *cluster, const job_t *job, const char *account) {
    AUTO_FREE char *user = job_owner_name(job);
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, &job->request);
    const association_entry_t *member = NULL;
    EACH(partition, partitions) {
        member =
            member ? member : account_table_member(&cluster->accounts, user, account, (*partition)->story.current.name);
    }
    return member;
}

static const char *usual_qos(const cluster_t *cluster, const association_entry_t *member) {
    const association_t *record = member ? &member->record : &cluster->accounts.root->record;
    const char *name = text_or(record->default_qos, arrlen(record->qos) == 1 ? record->qos[0] : USUAL_QOS);
    return book_qos(&cluster->accounts.book, name) ? name : NULL;
}

// An operator may give a job in the queue any QOS, and it keeps that until its account or QOS is changed.
static bool check_qos(const call_t *call, const job_t *job, const association_entry_t *member, problem_t *problem) {
    const job_request_t *request = &job->request;
    const qos_t *qos = job_qos(call->cluster, job);
    if (qos_has_flag(qos, QOS_REQUIRES_RESERVATION) && text_is_empty(request->reservation)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_QOS, "QOS %s takes only jobs with --reservation", qos->name);
    }
    if (!member || !accounts_enforce(call->cluster, ENFORCE_QOS)) {
        return true;
    }
    const job_entry_t *queued = queued_job(call, job);
    bool is_granted =
        queued && (call_is_by_admin(call) || (text_equal(job_record(queued)->request.qos, request->qos) &&
                                              text_equal(job_record(queued)->request.account, request->account)));
    if (qos && (is_granted || texts_contain(member->record.qos, qos->name))) {
        return true;
    }
    AUTO_FREE char *title = association_title(&member->record);
    AUTO_FREE char *names = texts_join(member->record.qos, ", ");
    return refuse_with_hint(problem, PROBLEM_INVALID_QOS, "%s may use these QOS: %s", title, text_or(names, "none"));
}

static void make_lower(char **text) {
    AUTO_FREE char *typed = TAKE(*text);
    *text = text_is_empty(typed) ? NULL : text_lower(typed);
}

// As in Slurm, where associations are not enforced, an account that is not the owner's gives way to the default one.
bool enrol(const call_t *call, job_t *job, problem_t *problem) {
    const cluster_t *cluster = call->cluster;
    job_request_t *request = &job->request;
    if (!accounts_in_use(cluster)) {
        return true;
    }
    make_lower(&request->account);
    make_lower(&request->qos);
    const association_entry_t *member = find_member(cluster, job, request->account);
    if (!member && accounts_enforce(cluster, ENFORCE_ASSOCIATIONS)) {
        AUTO_FREE char *user = job_owner_name(job);
        return refuse_with_hint(problem, PROBLEM_INVALID_ACCOUNT, "`sacctmgr show association user=%s` lists yours",
                                user);
    }
    member = member ? member : find_member(cluster, job, NULL);
    if (member) {
        text_set(&request->account, member->record.account);
    }
    if (!request->qos) {
        request->qos = text_copy(usual_qos(cluster, member));
    }
    return check_qos(call, job, member, problem);
}

void enrol_time_limit(const cluster_t *cluster, job_t *job, int64_t usual_minutes) {
    job_request_t *request = &job->request;
    int64_t *limit = &request->time_limit_minutes;
    int64_t least = *limit ? request->time_min_minutes : MAX(1, request->time_min_minutes);
    *limit = *limit ? *limit : usual_minutes;
    AUTO_ARRAY partition_entry_t **partitions = least > 0 ? partitions_of_request(cluster, request) : NULL;
    EACH(partition, partitions) {
        int64_t longest = quota_longest_minutes(cluster, job, &(*partition)->story.current);
        *limit = longest >= least && (*limit == UNLIMITED || *limit > longest) ? longest : *limit;
    }
}

bool enrol_in_partition(const call_t *call, const job_t *job, const partition_t *partition, problem_t *problem) {
    cluster_t *cluster = call->cluster;
    bool is_strict = cluster->conf.settings.enforce_partition_limits != ENFORCE_NO;
    AUTO(bar_clear) bar_t bar = {0};
    if (is_strict && partition_bars_account(cluster, job, partition, &bar)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_ACCOUNT, "%s", bar.sentence);
    }
    if (is_strict && partition_bars_qos(job, partition, &bar)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_QOS, "%s", bar.sentence);
    }
    if (quota_refuses(cluster, job, queued_job(call, job), partition, &bar)) {
        problem_set(problem, PROBLEM_ACCOUNTING_POLICY, TAKE(bar.reason), TAKE(bar.sentence));
        return false;
    }
    return true;
}
