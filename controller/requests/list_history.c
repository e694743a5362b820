// history.list
#include "common/protocol/tres.h"
#include "controller/requests/call.h"
#include "controller/sched/demand.h"
#include "controller/sched/reason.h"
#include "controller/state/billing.h"

// Why a job waits, and its priority, are known to the queue alone.
static void add_standing(call_t *call, history_row_t *row, bool with_reason) {
    job_entry_t *job = job_table_find(&call->cluster->jobs, row->job.id);
    bool waits = job && job->phase == PHASE_WAITING && !row->job.start_time_ms;
    row->reason = waits && with_reason ? job_reason(call->scheduler, job) : text_copy("None");
    job_t waiting = waits ? job_glance(job) : (job_t){0};
    row->priority = waits ? job_priority(call->cluster, &waiting) : row->job.start_priority;
    const qos_t *qos = book_qos(&call->cluster->accounts.book, history_qos(&row->job));
    row->qos_id = qos ? qos->id : 0;
}

static void add_resources(const cluster_t *cluster, history_row_t *row) {
    const job_t *job = &row->job;
    AUTO_TEXTS char **names = text_split(history_partition(job), ",");
    const partition_entry_t *entry = names ? partition_find(cluster, names[0]) : NULL;
    const partition_t *partition = entry ? &entry->story.current : NULL;
    demand_t demand = demand_of(cluster, &job->request, partition);
    row->requested = demand_tres(&demand);
    row->allocated = job_allocated_tres(job);
    billing_add(cluster, partition, &row->requested);
    row->has_partition_limit = !job->shares && partition && partition->default_time_minutes <= 0 &&
                               MAX(job->request.time_limit_minutes, 0) == MAX(partition->max_time_minutes, 0);
}

static void withhold_private_fields(history_row_t *row) {
    text_set(&row->command_line, NULL);
    bytes_free(&row->script);
    texts_free(&row->environment);
}

static bool has_reason(char *const *wanted, const history_row_t *row) {
    EACH(reason, wanted) {
        if (text_starts_with(row->reason, text_or(*reason, ""))) { // a reason may go on to name nodes
            return true;
        }
    }
    return !wanted;
}

static bytes_t pack_page(const history_listing_t *page, char *const *fields) {
    AUTO_TEXTS char **paths = text_split("cluster time_ms rows.continues", " ");
    EACH(field, fields) {
        arrput(paths, text_format("rows.%s", text_or(*field, "")));
    }
    AUTO(selection_destroy) selection_t *selection = fields ? selection_new(history_listing_type(), paths) : NULL;
    return record_pack_selected(history_listing_type(), page, selection);
}

// `reply` comes with one page of rows, which the store has found.
bool handle_history_list(call_t *call, const history_query_t *request, history_listing_t *reply) {
    char *const *reasons = request->filter.reasons;
    bool with_reason = reasons || !request->fields || texts_contain(request->fields, "reason");
    history_listing_t page = {.cluster = call->cluster->conf.settings.node.cluster_name, .time_ms = reply->time_ms};
    EACH(row, reply->rows) {
        if (!call_sees_job(call, &row->job) || (request->for_totals && !call_sees_use_of_job(call, &row->job))) {
            continue;
        }
        if (!call_may_manage(call, &row->job)) {
            withhold_private_fields(row);
        }
        add_standing(call, row, with_reason);
        if (has_reason(reasons, row)) {
            add_resources(call->cluster, row);
            arrput(page.rows, *row);
        }
    }
    arrput(call->pages, pack_page(&page, request->fields));
    arrfree(page.rows);
    return true;
}
