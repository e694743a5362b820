#include "controller/state/world.h"

static void save_job(void *context, topic_t topic, const job_t *job) {
}
static void save_step(void *context, topic_t topic, const step_t *step) {
}
static void save_node(void *context, topic_t topic, const node_t *node) {
}
static void save_partition(void *context, topic_t topic, const partition_story_t *story) {
}
static void save_reservation(void *context, topic_t topic, const reservation_t *reservation) {
}
static void save_accounts(void *context, const char *key, const account_story_t *part) {
}
static void save_attempt(void *context, const job_t *job) {
}
static void retire_job(void *context, int64_t job_id) {
}
static void save_contents(void *context, int64_t family_id, bytes_t script, const job_context_t *job_context) {
}
static void drop_contents(void *context, int64_t family_id, kept_contents_t kept) {
}
static void send_order(void *context, const char *node, const order_t *order, int64_t family_id) {
}
static void check_leases(void *context, const char *host, const lease_check_t *check) {
}

static int64_t last_sequence(void *context) {
    return 0;
}

world_t world_without_effects(void) {
    return (world_t){
        .host = "nowhere",
        .save_job = save_job,
        .save_step = save_step,
        .save_node = save_node,
        .save_partition = save_partition,
        .save_reservation = save_reservation,
        .save_accounts = save_accounts,
        .save_attempt = save_attempt,
        .retire_job = retire_job,
        .save_contents = save_contents,
        .drop_contents = drop_contents,
        .send_order = send_order,
        .check_leases = check_leases,
        .last_sequence = last_sequence,
    };
}
