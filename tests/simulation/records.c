#include "tests/simulation/records.h"

#include <assert.h>
#include <string.h>

#include "controller/state/partitions.h"
#include "controller/state/reservations.h"
#include "tests/simulation/judge.h"

static char *name_of(const record_type_t *type, const void *record) {
    if (type == job_type()) {
        return text_format("job %" PRId64, ((const job_t *)record)->id);
    }
    if (type == step_type()) {
        return text_format("step " STEP_FORMAT, STEP_NUMBERS(*(const step_t *)record));
    }
    if (type == node_type()) {
        return text_format("node %s", ((const node_t *)record)->spec.name);
    }
    return text_format("%s %s", type->name,
                       *(char **)field_value(record_find_field(type, "name", strlen("name")), record, 0));
}

static void drop(records_t *records, const record_type_t *type, const void *record) {
    AUTO_FREE char *name = name_of(type, record);
    if (records->by_name && shgeti(records->by_name, name) >= 0) {
        bytes_free(&shgetp(records->by_name, name)->value);
        (void)shdel(records->by_name, name);
    }
}

void records_put(records_t *records, const record_type_t *type, const void *record) {
    drop(records, type, record);
    if (type == step_type() && job_state_is_final(((const step_t *)record)->state)) {
        return;
    }
    if (!records->by_name) {
        sh_new_strdup(records->by_name);
    }
    AUTO_FREE char *name = name_of(type, record);
    shput(records->by_name, name, record_pack(type, record));
}

void records_clear(records_t *records) {
    for (ptrdiff_t index = 0; index < shlen(records->by_name); index++) {
        bytes_free(&records->by_name[index].value);
    }
    shfree(records->by_name);
}

records_t records_of_cluster(cluster_t *cluster) {
    records_t records = {0};
    EACH_JOB(job, &cluster->jobs) {
        records_put(&records, job_type(), job_record(job));
        EACH(step, job->steps) {
            records_put(&records, step_type(), *step);
        }
    }
    EACH(node, cluster->nodes.all) {
        records_put(&records, node_type(), &(*node)->record);
    }
    EACH_PARTITION(partition, cluster) {
        records_put(&records, partition_type(), &partition->story.current);
    }
    EACH(reservation, cluster->reservations) {
        records_put(&records, reservation_type(), &(*reservation)->record);
    }
    return records;
}

records_t records_of_snapshot(const snapshot_t *snapshot) {
    records_t records = {0};
    EACH(job, snapshot->jobs) {
        records_put(&records, job_type(), job);
    }
    EACH(step, snapshot->steps) {
        records_put(&records, step_type(), step);
    }
    EACH(node, snapshot->nodes) {
        records_put(&records, node_type(), node);
    }
    EACH(story, snapshot->partitions) {
        records_put(&records, partition_type(), &story->current);
    }
    EACH(reservation, snapshot->reservations) {
        records_put(&records, reservation_type(), reservation);
    }
    return records;
}

records_t records_of_events(const event_t *events) {
    records_t records = {0};
    EACH(event, events) {
        AUTO(event_body_clear) event_body_t body = {0};
        AUTO_FREE char *error = NULL;
        bool is_readable = event_body_read(event, &body, &error);
        assert(is_readable);
        if (body.subject) {
            (strstr(event->header.topic, ".deleted") ? drop : records_put)(&records, body.subject->type(), body.record);
        }
    }
    return records;
}

const char *records_first_difference(const records_t *some, records_t *all) {
    for (ptrdiff_t index = 0; index < shlen(some->by_name); index++) {
        const struct named_record *record = &some->by_name[index];
        if (!all->by_name || !bytes_equal(record->value, shget(all->by_name, record->key))) {
            return record->key;
        }
    }
    return NULL;
}
