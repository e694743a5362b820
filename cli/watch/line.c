#include "cli/watch/line.h"

#include <inttypes.h>
#include <string.h>

#include "cli/show/job.h"
#include "cli/show/time.h"
#include "common/protocol/job_facts.h"
#include "common/protocol/node.h"
#include "common/protocol/partition.h"
#include "common/protocol/reservation.h"
#include "common/protocol/step.h"
#include "common/record/json.h"

static void add_fact(char **line, const char *key, const char *value) {
    if (value && *value) {
        const char *quote = strchr(value, ' ') ? "\"" : "";
        text_append(line, " %s=%s%s%s", key, quote, value, quote);
    }
}

static void add_exit(char **line, int64_t exit_code, int64_t exit_signal) {
    if (exit_code || exit_signal) {
        text_append(line, " exit=%" PRId64 ":%" PRId64, exit_code, exit_signal);
    }
}

static void describe_job(char **line, const void *record) {
    const job_t *job = record;
    AUTO_FREE char *id = show_job_id(job->id, &job->array);
    AUTO_FREE char *nodes = job_node_list(job, false);
    text_append(line, " %s %s", id, job_state_name(job->state));
    add_fact(line, "name", job->request.name);
    add_fact(line, "user", job->user);
    add_fact(line, "partition", text_or(job->partition, job->request.partition));
    add_fact(line, "nodes", nodes);
    add_fact(line, "hold", job->hold == HOLD_NONE ? NULL : hold_name(job->hold));
    add_exit(line, job->exit_code, job->exit_signal);
    add_fact(line, "reason", job->end_reason);
    add_fact(line, "failure", job->failure);
}

static void describe_step(char **line, const void *record) {
    const step_t *step = record;
    AUTO_FREE char *name = step_name_for_commands(step);
    AUTO_FREE char *nodes = step_node_list(step);
    text_append(line, " %s %s", name, job_state_name(step->state));
    add_fact(line, "name", step->request.name);
    add_fact(line, "user", step->user);
    add_fact(line, "nodes", nodes);
    add_exit(line, step->exit_code, step->exit_signal);
    add_fact(line, "failure", step->failure);
}

static void describe_node(char **line, const void *record) {
    const node_t *node = record;
    AUTO_FREE char *features = texts_join(node->active_features, ",");
    text_append(line, " %s %s%s cpus=%" PRId64, text_or(node->spec.name, ""), node->down ? "DOWN" : "UP",
                node->drain ? "+DRAIN" : "", node->spec.hardware.cpus);
    add_fact(line, "features", features);
    add_fact(line, "reason", node->reason);
    add_fact(line, "comment", node->comment);
}

static void describe_reservation(char **line, const void *record) {
    const reservation_t *reservation = record;
    AUTO_FREE char *flags = texts_join(reservation->flags, ",");
    text_append(line, " %s", text_or(reservation->name, ""));
    add_fact(line, "nodes", reservation->nodes);
    add_fact(line, "flags", flags);
}

static void describe_partition(char **line, const void *record) {
    const partition_t *partition = record;
    text_append(line, " %s %s", text_or(partition->name, ""), partition_state_name(partition->state));
    add_fact(line, "nodes", partition->nodes);
    add_fact(line, "default", partition->is_default ? "yes" : NULL);
    if (partition->max_time_minutes) {
        AUTO_FREE char *limit = duration_format_short(duration_minutes_to_seconds(partition->max_time_minutes));
        add_fact(line, "maxtime", limit);
    }
}

static const struct {
    const record_type_t *(*type)(void);
    void (*describe)(char **line, const void *record);
} describers[] = {
    {job_type, describe_job},
    {step_type, describe_step},
    {node_type, describe_node},
    {partition_type, describe_partition},
    {reservation_type, describe_reservation},
};

char *event_line_readable(const event_t *event, const event_body_t *body) {
    const event_header_t *header = &event->header;
    AUTO_FREE char *time = show_time(header->time_ms, "Unknown");
    AUTO_FREE char *line = text_format("%s %6" PRId64 " %-17s", time, header->sequence, text_or(header->topic, ""));
    for (size_t row = 0; body->subject && row < COUNT_OF(describers); row++) {
        if (describers[row].type == body->subject->type) {
            describers[row].describe(&line, body->record);
        }
    }
    return text_printable(line);
}

char *event_line_json(const event_t *event, const event_body_t *body) {
    const event_header_t *header = &event->header;
    json_auto_t *object = memory_check(json_pack("{so sI so sI}", "topic", text_to_json(header->topic), "seq",
                                                 (json_int_t)header->sequence, "stream", text_to_json(header->stream),
                                                 "time_ms", (json_int_t)header->time_ms));
    if (body->subject) {
        json_object_set_new(object, body->subject->name, record_to_json(body->subject->type(), body->record));
    }
    return memory_check(json_dumps(object, JSON_COMPACT | JSON_ENSURE_ASCII));
}
