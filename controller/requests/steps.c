// step.await, step.list and step.cancel
#include "controller/state/steps.h"

#include <signal.h>

#include "common/limits.h"
#include "controller/requests/selection.h"
#include "controller/state/leases.h"
#include "controller/state/orders.h"

bool handle_step_await(call_t *call, const step_wait_t *request, step_news_t *reply) {
    step_news_t news = {0};
    if (!step_find_news(call->cluster, request->step, &news) || news.uid != call->sender->uid) {
        return refuse(call->problem, PROBLEM_INVALID_JOB);
    }
    leases_watch(call->cluster, request->step.job_id, request->step.number);
    *reply = step_news_copy(&news);
    if (!news.ended && news.stopped_by == request->known_cause) {
        call->awaited = (awaited_t){request->step.job_id, request->step.number};
    }
    return true;
}

// Takes what `step` holds. `bulk` counts the page's tasks and CPUs.
static void add_row(call_t *call, step_listing_t *listing, step_t step, int64_t *bulk) {
    if (arrlen(listing->rows) == ROWS_PER_PAGE || *bulk * (int64_t)sizeof *bulk > PAGE_BYTES) {
        arrput(call->pages, record_pack(step_listing_type(), listing));
        step_listing_clear(listing);
        *bulk = 0;
    }
    *bulk += step_task_count(&step) + step_cpu_count(&step);
    arrput(listing->rows, step);
}

bool handle_step_list(call_t *call, const step_query_t *request, step_listing_t *reply) {
    AUTO_MATCHES found = {0};
    if (!matches_find(call, &request->filter, false, &found)) {
        return false;
    }
    int64_t bulk = 0;
    EACH(match, found.matches) {
        job_t record = job_glance(match->job);
        const job_t *job = &record;
        EACH(step, match->job->steps) {
            add_row(call, reply, step_copy(*step), &bulk);
        }
        step_t script = {0};
        if (job_find_step(job, STEP_BATCH, NULL) && job_script_step(job, &script)) {
            add_row(call, reply, script, &bulk);
        }
    }
    reply->time_ms = call->cluster->now_ms;
    arrput(call->pages, record_pack(step_listing_type(), reply));
    return true;
}

// As in Slurm, SIGKILL is a cancellation, and one without grace.
static void cancel_step(cluster_t *cluster, step_t *step, int64_t signal) {
    if (!signal || signal == SIGKILL) {
        step_stop(cluster, step, STOP_CANCEL);
    }
    if (signal) {
        order_tasks(cluster, step, NULL, (order_t){.kind = ORDER_SIGNAL, .signal = signal, .target = SIGNAL_ALL});
    }
}

bool handle_step_cancel(call_t *call, const step_cancel_t *request, nothing_t *reply) {
    if (request->signal < 0 || request->signal >= NSIG) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_VALUE, "there is no such signal");
    }
    AUTO_RECORD(job_filter) filter = {0};
    arrput(filter.ids, text_copy(text_or(request->job, "")));
    AUTO_MATCHES found = {0};
    if (!matches_find(call, &filter, false, &found)) {
        return false;
    }
    bool is_found = false;
    EACH(match, found.matches) {
        job_entry_t *job = match->job;
        const job_t *record = job_record(job);
        step_t *step = steps_find(job, request->number);
        bool is_script = request->number == STEP_BATCH && job_find_step(record, STEP_BATCH, NULL);
        if (!call_may_manage(call, record) && !(step && call_may_enter(call, record))) {
            return refuse(call->problem, PROBLEM_DENIED); // an array's tasks have one owner, so nothing has been done
        }
        if (step) {
            cancel_step(call->cluster, step, request->signal);
        } else if (is_script) {
            order_t order = {
                .kind = ORDER_SIGNAL, .signal = request->signal ? request->signal : SIGKILL, .target = SIGNAL_ALL};
            order_batch_step(call->cluster, record, order);
        }
        is_found |= step || is_script;
    }
    return is_found || refuse(call->problem, PROBLEM_INVALID_JOB);
}
