#include "cli/history/fetch.h"

#include "common/command/complain.h"

typedef struct {
    history_listing_t listing; // first, since it is what a page handler gets
    step_t *earlier_steps;     // of a job that goes on in the next row
    outlook_t outlook;
    entry_handler_t *handle;
    void *context;
} fetch_t;

static void take_page(void *reply) {
    fetch_t *fetch = reply;
    fetch->outlook.cluster = fetch->listing.cluster;
    fetch->outlook.now_ms = fetch->listing.time_ms;
    EACH(row, fetch->listing.rows) {
        AUTO_ARRAY step_t *steps = TAKE(row->steps);
        EACH(step, steps) {
            arrput(fetch->earlier_steps, *step);
        }
        if (!row->continues) {
            row->steps = TAKE(fetch->earlier_steps);
            fetch->handle(fetch->context, &(entry_t){&fetch->outlook, row, NULL});
        }
    }
    history_listing_clear(&fetch->listing);
}

bool history_fetch(client_t *client, const char *program, const history_query_t *query, outlook_t outlook,
                   entry_handler_t *handle, void *context) {
    fetch_t fetch = {.outlook = outlook, .handle = handle, .context = context};
    AUTO_RECORD(problem) problem = {0};
    bool good = client_call_by_page(client, &verb_history_list, query, &fetch.listing, take_page, &problem);
    if (!good) {
        AUTO_FREE char *lead = text_format("%s: error: ", program);
        complain_of_problem(program, lead, &problem);
    }
    history_listing_clear(&fetch.listing);
    history_row_clear(&(history_row_t){.steps = fetch.earlier_steps});
    return good;
}

static void keep(void *context, const entry_t *job) {
    history_listing_t *listing = context;
    text_set(&listing->cluster, job->outlook->cluster);
    listing->time_ms = job->outlook->now_ms;
    arrput(listing->rows, history_row_copy(job->row));
}

bool history_fetch_whole(client_t *client, const char *program, const history_query_t *query,
                         history_listing_t *listing) {
    return history_fetch(client, program, query, (outlook_t){0}, keep, listing);
}
