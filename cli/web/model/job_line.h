// A job as the JSON listings give it, and the choice of a page of them.
#pragma once

#include "cli/web/model/search.h"

#define JOB_LINE_FIELDS(F)                                                             \
    F(INT, id, "The record's")                                                         \
    F(INT, array_id, "0 for a plain job")                                              \
    F(TEXT, label, "7, 7_3 or 7_[1-5%2]")                                              \
    F(INT, task_count, "How many tasks of an array it stands for, or 1")               \
    F(TEXT, name, "Its own")                                                           \
    F(TEXT, user, "Its owner")                                                         \
    F(TEXT, account, "If it has one")                                                  \
    F(TEXT, qos, "Likewise")                                                           \
    F(TEXT, partition, "The one in which it runs, or those asked for")                 \
    F(ENUM(job_state), state, "As squeue's")                                           \
    F(TEXT, reason, "Why it waits or ended")                                           \
    F(INT, priority, "While it waits")                                                 \
    F(TEXT, node_list, "A host list; in the plan, where it is to start")               \
    F(INT, node_count, "As given, or the least that it needs")                         \
    F(RECORD(resources), size, "Likewise")                                             \
    F(INT, time_limit_minutes, "-1 for none")                                          \
    F(INT, submit_time_ms, "When it was submitted")                                    \
    F(INT, start_time_ms, "When it started, or is planned to; 0 if that is not known") \
    F(INT, end_time_ms, "When it ended, or its time limit runs out; likewise")         \
    F(INT, run_time_s, "Without suspensions")                                          \
    F(INT, exit_code, "The script's")                                                  \
    F(INT, exit_signal, "That ended the script")
RECORD_TYPE(job_line, JOB_LINE_FIELDS);

// A waiting job's reason, priority, size and plan are not in its record: job_line_complete adds them.
job_line_t job_line_of(const mirrored_job_t *job, int64_t time_ms);
void job_line_complete(job_line_t *line, const job_row_t *row);
// What that needs of a row, as a list of texts for a query.
char **job_line_needed_fields(void);

#define QUEUE_STAGES(E)                     \
    E(QUEUE_STAGE_UNFINISHED, "unfinished") \
    E(QUEUE_STAGE_WAITING, "waiting")       \
    E(QUEUE_STAGE_ACTIVE, "active") E(QUEUE_STAGE_FINISHED, "finished") E(QUEUE_STAGE_ANY, "any")
ENUMERATION(queue_stage, QUEUE_STAGES);

#define JOB_ORDERS(E)                                                            \
    E(ORDER_ID, "id")                                                            \
    E(ORDER_NEWEST, "newest")                                                    \
    E(ORDER_QUEUE, "queue") /* those on nodes, latest start first, then by id */ \
    E(ORDER_SIZE, "size")   /* most CPUs given first */                          \
    E(ORDER_ENDED, "ended") /* latest first */
ENUMERATION(job_order, JOB_ORDERS);

typedef struct {
    const search_t *search;
    queue_stage_t stage;
    job_order_t order;
    int64_t after_id;
} job_choice_t;

// A growing array of the chosen jobs, in order. It borrows from the mirror.
const mirrored_job_t **jobs_choose(const mirror_t *mirror, const job_choice_t *choice);
