// Why a waiting job stands in no line: something of its own, or a rule of its partitions.
#include <inttypes.h>

#include "controller/requests/why/telling.h"
#include "controller/state/dependencies.h"
#include "controller/state/dependency_text.h"
#include "controller/state/review.h"

enum { MOST_DEPENDENCIES_TOLD = 4 };

static void tell_hold(telling_t *telling) {
    static const char *const holds[] = {
        [HOLD_USER] = "is held by its owner",
        [HOLD_ADMIN] = "is held by an administrator, and only one can release it",
        [HOLD_LAUNCH_FAILED] = "is held because the site's Prolog failed when it last started",
        [HOLD_RESERVATION_ENDED] = "is held because its reservation has ended",
    };
    const char *name = telling->reply->job;
    say(telling, "job %s %s", name, holds[telling->job->hold]);
    say(telling, "`scontrol release %" PRId64 "` lets it go", job_family_id(telling->job));
}

static const char *say_awaited(telling_t *telling, const dependency_t *dependency) {
    const job_entry_t *other =
        dependency->on_array ? NULL : job_table_find(&telling->cluster->jobs, dependency->job_id);
    if (other) {
        return say_blocker(telling, job_record(other));
    }
    char *name =
        text_format("%s %" PRId64, dependency->on_array && !dependency->on_task ? "array" : "job", dependency->job_id);
    if (dependency->on_task) {
        text_append(&name, "_%" PRId64, dependency->task);
    }
    return keep(telling, name);
}

static const char *say_dependency(telling_t *telling, const dependency_t *dependency) {
    static const char *const events[] = {
        [DEPEND_AFTER] = "to start",
        [DEPEND_AFTER_ANY] = "to end",
        [DEPEND_AFTER_OK] = "to succeed",
        [DEPEND_AFTER_NOT_OK] = "to fail",
        [DEPEND_AFTER_CORRESPONDING] = "to succeed in the same task",
    };
    if (dependency->kind == DEPEND_SINGLETON) {
        return "its owner's earlier jobs of the same name to end";
    }
    char *phrase = text_format("%s %s", say_awaited(telling, dependency), events[dependency->kind]);
    if (dependency->delay_minutes) {
        text_append(&phrase, " and %s to pass", say_count(telling, dependency->delay_minutes, "minute"));
    }
    text_append(&phrase, "%s", dependency->failed ? " (which can no longer happen)" : "");
    return keep(telling, phrase);
}

static void tell_dependencies(telling_t *telling) {
    const job_t *job = telling->job;
    AUTO_ARRAY const char **phrases = NULL;
    EACH(dependency, job->dependencies) {
        if (arrlen(phrases) < MOST_DEPENDENCIES_TOLD + dependency->failed) {
            arrput(phrases, say_dependency(telling, dependency));
        }
    }
    ptrdiff_t untold = arrlen(job->dependencies) - arrlen(phrases);
    if (untold) {
        arrput(phrases, say_count(telling, untold, "more job"));
    }
    bool any = job->any_dependency && arrlen(phrases) > 1;
    say(telling, "job %s waits for %s%s", telling->reply->job, any ? "any one of these: " : "",
        say_list(telling, phrases));
    if (dependencies_can_never_be_met(job)) {
        say(telling, "It will never start: cancel it, or use `scontrol update job %" PRId64 " Dependency=`",
            job_family_id(job));
    }
}

static void tell_partition(telling_t *telling, const partition_t *rules) {
    const job_request_t *request = &telling->job->request;
    int64_t nodes = demand_of(telling->cluster, request, NULL).min_nodes;
    if (rules->state == PARTITION_DOWN || rules->state == PARTITION_INACTIVE) {
        say(telling, "Partition %s is %s, and starts no job", rules->name, partition_state_name(rules->state));
        return;
    }
    switch (demand_check_limits(telling->cluster, request, rules)) {
    case LIMIT_NODES:
        say(telling, "It asks for %s, and partition %s takes jobs of %s %" PRId64, say_count(telling, nodes, "node"),
            rules->name, nodes < rules->min_nodes ? "at least" : "at most",
            nodes < rules->min_nodes ? rules->min_nodes : rules->max_nodes);
        break;
    case LIMIT_TIME:
        say(telling, "Its time limit is %s, and partition %s allows %s",
            say_minutes(telling, request->time_limit_minutes), rules->name,
            say_minutes(telling, rules->max_time_minutes));
        break;
    case LIMIT_MEMORY:
        say(telling, "It asks for more memory than partition %s allows", rules->name);
        break;
    default: {
        const char *objection = partition_objection(telling->cluster, request, rules);
        say(telling, "Partition %s will not start it: %s", rules->name,
            text_or(objection, "it needs a reservation that it may use"));
    }
    }
}

void tell_obstacle(telling_t *telling, const job_entry_t *job) {
    const job_t *record = job_record(job);
    const char *name = telling->reply->job;
    ptrdiff_t told = arrlen(telling->reply->sentences);
    if (record->hold != HOLD_NONE) {
        tell_hold(telling);
    }
    if (record->dependencies) {
        tell_dependencies(telling);
    }
    if (record->request.begin_time_ms > telling->cluster->now_ms) {
        say(telling, "job %s may not begin before %s", name, say_time(telling, record->request.begin_time_ms));
    }
    if (job_is_throttled(job)) {
        say(telling, "job %s waits for another task to end, as its array may run only %" PRId64 " at a time", name,
            record->array.throttle);
    }
    if (arrlen(telling->reply->sentences) > told) {
        return;
    }
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(telling->cluster, &record->request);
    say(telling, "job %s cannot start %s", name,
        partitions ? "as things stand" : "because its partition no longer exists");
    EACH(partition, partitions) {
        tell_partition(telling, &(*partition)->story.current);
    }
}
