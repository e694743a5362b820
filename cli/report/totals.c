#include "cli/report/totals.h"

#include <inttypes.h>
#include <string.h>

#include "common/limits.h"
#include "common/protocol/job_facts.h"
#include "common/protocol/tres.h"

#define MS_PER_HOUR (60.0 * MS_PER_MINUTE)

static char *read_user(const job_t *job) {
    return job->user ? text_copy(job->user) : text_format("%" PRId64, job->uid);
}

static char *read_group(const job_t *job) {
    return job->group ? text_copy(job->group) : text_format("%" PRId64, job->gid);
}

static char *read_account(const job_t *job) {
    return text_copy(history_account(job));
}

static char *read_partition(const job_t *job) {
    return text_copy(text_or(history_partition(job), ""));
}

static char *read_qos(const job_t *job) {
    return text_copy(history_qos(job));
}

static char *read_name(const job_t *job) {
    return text_copy(text_or(job->request.name, ""));
}

static const grouping_t known_groupings[] = {
    {"user", "User", read_user},
    {"group", "Group", read_group},
    {"account", "Account", read_account},
    {"partition", "Partition", read_partition},
    {"qos", "QOS", read_qos},
    {"name", "JobName", read_name},
};

static bool add_grouping(const grouping_t ***groupings, const char *word, char **error) {
    EACH(chosen, *groupings) {
        if (strcasecmp(word, (*chosen)->name) == 0) {
            return true;
        }
    }
    AUTO_FREE char *choices = NULL;
    for (size_t row = 0; row < COUNT_OF(known_groupings); row++) {
        if (strcasecmp(word, known_groupings[row].name) == 0) {
            arrput(*groupings, &known_groupings[row]);
            return true;
        }
        text_append(&choices, "%s%s", choices ? ", " : "", known_groupings[row].name);
    }
    return fail(error, "jobs cannot be grouped by '%s'; choose from %s", word, choices);
}

bool groupings_add(const grouping_t ***groupings, const char *list, char **error) {
    AUTO_TEXTS char **words = text_split(list, ",");
    EACH(word, words) {
        if (!add_grouping(groupings, *word, error)) {
            return false;
        }
    }
    return true;
}

char **totals_needs(void) {
    return text_split("job.id job.uid job.user job.gid job.group job.partition job.request.account job.request.qos "
                      "job.request.name allocated " ENTRY_WAIT_NEEDS " " ENTRY_EFFICIENCY_NEEDS,
                      " ");
}

static void add_use(total_t *total, const entry_t *job, double hours) {
    int64_t whole_ms = entry_elapsed_ms(&(entry_t){&(outlook_t){0}, job->row, NULL});
    total->ended_cpu_hours += hours * (double)entry_count(job, TRES_CPU);
    total->used_cpu_hours += hours * (double)entry_cpu_ms(job) / (double)MAX(whole_ms, 1);
    int64_t held_mb = entry_count(job, TRES_MEMORY);
    total->ended_gigabyte_hours += hours * (double)held_mb / KIB;
    total->peak_gigabyte_hours += held_mb ? hours * (double)entry_peak_memory_kb(job) / MIB : 0;
}

static void add_run(total_t *total, const entry_t *job) {
    const job_t *record = &job->row->job;
    double hours = (double)entry_elapsed_ms(job) / MS_PER_HOUR;
    total->jobs += total->last_job_id != record->id;
    total->last_job_id = record->id;
    total->cpu_hours += hours * (double)entry_count(job, TRES_CPU);
    total->gpu_hours += hours * (double)entry_count(job, "gres/" GPU);
    if (record->start_time_ms >= job->outlook->since_ms) {
        total->starts++;
        total->wait_ms += entry_wait_ms(job);
        total->longest_wait_ms = MAX(total->longest_wait_ms, entry_wait_ms(job));
    }
    if (record->end_time_ms) {
        add_use(total, job, hours);
    }
}

static total_t *group_of(totals_t *totals, const job_t *job) {
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *key = NULL;
    EACH(grouping, totals->groupings) {
        arrput(names, (*grouping)->read(job));
        text_append(&key, "%zu:%s", strlen(arrlast(names)), arrlast(names));
    }
    if (!totals->groups) {
        sh_new_strdup(totals->groups);
    }
    if (shgeti(totals->groups, key) < 0) {
        shput(totals->groups, key, (total_t){.names = TAKE(names)});
    }
    return &shgetp(totals->groups, key)->value;
}

void totals_add(void *totals, const entry_t *job) {
    int64_t until_ms = job->outlook->until_ms;
    if (job->row->allocated && (!until_ms || job->row->job.start_time_ms <= until_ms)) {
        add_run(&((totals_t *)totals)->overall, job);
        add_run(group_of(totals, &job->row->job), job);
    }
}

static int compare_totals(const void *a, const void *b) {
    const total_t *first = *(const total_t *const *)a;
    const total_t *second = *(const total_t *const *)b;
    int order = COMPARE(second->cpu_hours, first->cpu_hours);
    for (ptrdiff_t index = 0; !order && index < arrlen(first->names); index++) {
        order = strcmp(first->names[index], second->names[index]);
    }
    return order;
}

const total_t **totals_in_order(const totals_t *totals) {
    const total_t **ordered = NULL;
    for (ptrdiff_t index = 0; index < shlen(totals->groups); index++) {
        arrput(ordered, &totals->groups[index].value);
    }
    array_sort(ordered, compare_totals);
    return ordered;
}

void totals_clear(totals_t *totals) {
    for (ptrdiff_t index = 0; index < shlen(totals->groups); index++) {
        texts_free(&totals->groups[index].value.names);
    }
    shfree(totals->groups);
    arrfree(totals->groupings);
}
