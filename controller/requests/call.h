// One request, while it is being handled.
#pragma once

#include "common/protocol/verbs.h"
#include "controller/sched/scheduler.h"

// A job, with its steps, or one step.
typedef struct {
    int64_t job_id; // 0 for nothing
    int64_t number; // or NO_STEP
} awaited_t;

typedef struct long_answer long_answer_t;

typedef struct {
    cluster_t *cluster;
    scheduler_t *scheduler;
    const sender_t *sender;
    bool is_by_operator; // whose role is then an administrator's
    problem_t *problem;
    bytes_t *pages;    // a listing's, packed; if there are none, the handler's reply is the one page
    awaited_t awaited; // the answer is no news: the sender would rather have it worked out again when this changes
    long_answer_t *unfinished; // set in place of pages, by a handler that has more to do
} call_t;

// An answer that is worked out in slices, between other requests. It is the first member of a handler's own struct.
struct long_answer {
    const verb_t *verb;
    bool (*proceed)(long_answer_t *answer, const call_t *call); // does a slice, and says whether more are left
    void (*clear)(long_answer_t *answer);                       // frees what the other members own
    bytes_t *pages;
};

void long_answer_destroy(long_answer_t **answer);

bool call_is_by_admin(const call_t *call);
bool call_may_manage(const call_t *call, const job_t *job);
// Whether the sender may run steps in it: its owner may, but a root who otherwise only reads just from its nodes.
bool call_may_enter(const call_t *call, const job_t *job);
// Under PrivateData=jobs, its owner does, and administrators, and the coordinators of its account.
bool call_sees_job(const call_t *call, const job_t *job);
// The same under PrivateData=usage.
bool call_sees_use_of_job(const call_t *call, const job_t *job);

// Whether Hidden or AllowGroups keeps the partition out of the sender's sight.
bool call_sees_partition(const call_t *call, const partition_t *partition);

// Refuses the request if PrivateData hides every record of this kind from the sender.
bool call_check_privacy(const call_t *call, private_kind_t kind);

// The selection for a listing whose `rows` are to carry these fields; NULL, for all, if there are none.
selection_t *selection_of_rows(const record_type_t *listing, char *const *fields);

void pages_free(bytes_t **pages);

// Packs the listing as the next page, and clears it.
void call_turn_page(call_t *call, const record_type_t *type, void *listing);

// A handler returns false to refuse the request with call->problem. It checks first, and never undoes a change.
#define DECLARE_HANDLER(name, text, request_record, reply_record, changes) \
    bool handle_##name(call_t *call, const request_record##_t *request, reply_record##_t *reply);
VERBS(DECLARE_HANDLER)

// Notices from agents, which are not answered as requests are.
void handle_node_register(cluster_t *cluster, const char *name, const registration_t *registration);
void handle_node_report(cluster_t *cluster, const char *name, const report_t *report);
