// All that the core does to the world outside it, and all that it asks of it. The daemon puts a database and a bus
// behind this; the tests put a fake.
#pragma once

#include "common/conf/conf.h"
#include "common/protocol/accounts.h"
#include "common/protocol/agent.h"
#include "common/protocol/event.h"
#include "common/protocol/lease.h"
#include "common/protocol/problem.h"
#include "common/protocol/reservation.h"
#include "common/protocol/step.h"

// A partition as it is stored: with the line that it came from, so that an edit of that line can be noticed.
#define PARTITION_STORY_FIELDS(F)                                                          \
    F(RECORD(partition), current, "With what administrators have changed")                 \
    F(RECORD(partition), filed, "As slurm.conf last had it; nameless if it was not there") \
    F(BOOL, deleted, "By an administrator, though slurm.conf has it")
RECORD_TYPE(partition_story, PARTITION_STORY_FIELDS);

// A deleted partition that slurm.conf still has must be remembered, or the next start would bring it back.
static inline bool partition_story_is_over(const partition_story_t *story) {
    return story->deleted && text_is_empty(story->filed.name);
}

// What a user's association, or a QOS, had used at some time.
#define METER_READING_FIELDS(F)           \
    F(TEXT, account, "The association's") \
    F(TEXT, user, "Likewise")             \
    F(TEXT, partition, "Likewise")        \
    F(TEXT, qos, "In place of those")     \
    F(INT, time_ms, "When")               \
    F(RECORDS(amount), used, "Of each of its meter's flows")
RECORD_TYPE(meter_reading, METER_READING_FIELDS);

// It is stored in parts: the book with the numbers, and each reading.
#define ACCOUNT_STORY_FIELDS(F)                                \
    F(RECORD(book), book, "Empty until it is first changed")   \
    F(INT, edition, "How often it has been")                   \
    F(INT, last_association_id, "The greatest ever given out") \
    F(INT, last_qos_id, "Likewise")                            \
    F(RECORDS(meter_reading), readings, "The latest of each meter")
RECORD_TYPE(account_story, ACCOUNT_STORY_FIELDS);

#define IDENTITY_FIELDS(F)                        \
    F(TEXT, user, "Empty if the uid has no name") \
    F(TEXT, group, "Likewise")                    \
    F(TEXTS, groups, "The names of all the user's groups")
RECORD_TYPE(identity, IDENTITY_FIELDS);

// Effects take hold together and in order, or not at all: no order leaves before the changes made with it are stored.
// Arguments are only lent.
typedef struct {
    void *context;
    const char *host; // these three are the controller's own
    int64_t pid;
    int64_t owner_uid;

    // Store, and announce under the topic.
    void (*save_job)(void *context, topic_t topic, const job_t *job);
    void (*save_step)(void *context, topic_t topic, const step_t *step);
    void (*save_node)(void *context, topic_t topic, const node_t *node);
    void (*save_partition)(void *context, topic_t topic, const partition_story_t *story);
    void (*save_reservation)(void *context, topic_t topic, const reservation_t *reservation);

    // Stores a part in place of the one that has this key, or removes that if `part` is NULL.
    void (*save_accounts)(void *context, const char *key, const account_story_t *part);

    // An attempt that a requeue is about to clear from the job's record.
    void (*save_attempt)(void *context, const job_t *job);
    // The job leaves the queue, and stays in the history.
    void (*retire_job)(void *context, int64_t job_id);

    // A job's script and context are kept outside the core, under job_family_id.
    void (*save_contents)(void *context, int64_t family_id, bytes_t script, const job_context_t *job_context);
    // The last of the family has left the queue.
    void (*drop_contents)(void *context, int64_t family_id, kept_contents_t kept);

    // If `family_id` is not 0, that family's script and context are added to the order's launch.
    void (*send_order)(void *context, const char *node, const order_t *order, int64_t family_id);
    // To the broker of `host`, which is empty for the head.
    void (*check_leases)(void *context, const char *host, const lease_check_t *check);

    // Questions. The first gives a growing array of the records, as last saved, that have this id or this array id.
    job_t *(*recall_jobs)(void *context, int64_t id);
    bool (*read_script)(void *context, int64_t family_id, bytes_t *script);
    bool (*read_events)(void *context, const replay_request_t *request, replay_reply_t *reply, problem_t *problem);
    // The number of the last event announced.
    int64_t (*last_sequence)(void *context);
    // For statistics alone, and may be NULL.
    int64_t (*stopwatch_us)(void);
    bool (*read_conf)(void *context, conf_t *conf, char **error);
    // Valid until the next call.
    const identity_t *(*identify)(void *context, int64_t uid, int64_t gid);
} world_t;

// One in which every effect is dropped, for simulations, which add the questions that they must answer.
world_t world_without_effects(void);
