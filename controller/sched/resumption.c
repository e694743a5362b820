#include "controller/sched/resumption.h"

#include "controller/state/lifecycle.h"
#include "controller/state/partitions.h"

static bool have_a_cpu_in_common(const int64_t *some, const int64_t *others) {
    EACH(one, some) {
        EACH(other, others) {
            if (*one == *other) {
                return true;
            }
        }
    }
    return false;
}

// A job that suspended this one, and was suspended in its turn, goes first.
static bool share_is_free(cluster_t *cluster, const job_t *job, const share_t *share) {
    const ledger_t *ledger = &node_table_find(&cluster->nodes, share->node)->ledger;
    const partition_entry_t *partition = partition_find(cluster, job->partition);
    int64_t most_holders = share->sharing && partition ? partition_most_holders(&partition->story.current) : 1;
    EACH(cpu, share->cpus) {
        if (*cpu < ledger->shape.cpu_count && ledger->running_holders[*cpu] >= most_holders) {
            return false;
        }
    }
    EACH(claim, ledger->claims) {
        const job_t *other = claim->job;
        bool is_peer = share->sharing && claim->load.sharing && text_equal(claim->partition, job->partition);
        bool goes_first =
            !claim->suspended || (job_awaits_its_cpus(other) && other->start_time_ms > job->start_time_ms);
        if (goes_first && !is_peer && have_a_cpu_in_common(share->cpus, claim->cpus)) {
            return false;
        }
    }
    return true;
}

static bool may_resume(cluster_t *cluster, const job_t *job) {
    EACH(share, job->shares) {
        if (!share->released && !share_is_free(cluster, job, share)) {
            return false;
        }
    }
    return true;
}

static int compare_ids(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

bool resume_one(cluster_t *cluster, int64_t **ids) {
    array_sort(*ids, compare_ids);
    for (ptrdiff_t index = arrlen(*ids) - 1; index >= 0; index--) {
        job_entry_t *job = job_table_find(&cluster->jobs, (*ids)[index]);
        if (!job || !job_awaits_its_cpus(job_record(job)) || (index && (*ids)[index - 1] == (*ids)[index])) {
            arrdel(*ids, index);
        } else if (may_resume(cluster, job_record(job))) {
            job_resume(cluster, job);
            return true;
        }
    }
    return false;
}
