#include "controller/state/accounts.h"

#include "controller/state/charges.h"

#define BOOK_KEY "book"

bool accounts_in_use(const cluster_t *cluster) {
    return cluster->accounts.edition || cluster->conf.settings.enforced;
}

bool accounts_enforce(const cluster_t *cluster, enforced_t what) {
    return cluster->conf.settings.enforced & what;
}

static fading_t fading_now(cluster_t *cluster) {
    const priority_rules_t *rules = &cluster->conf.settings.priority;
    return (fading_t){rules->half_life_minutes, reset_period_start_ms(rules->reset_period, cluster->now_ms)};
}

meter_t *accounts_advance(cluster_t *cluster, meter_t *meter) {
    account_table_t *table = &cluster->accounts;
    if (table->fading_ms != cluster->now_ms) {
        table->fading_ms = cluster->now_ms;
        table->fading = fading_now(cluster);
    }
    meter_advance(meter, table->fading, cluster->now_ms);
    return meter;
}

// No name holds a colon.
static char *key_of(const meter_reading_t *reading) {
    return text_format("%s:%s:%s:%s", text_or(reading->account, ""), text_or(reading->user, ""),
                       text_or(reading->partition, ""), text_or(reading->qos, ""));
}

static void save_reading(cluster_t *cluster, const meter_reading_t *reading) {
    AUTO_FREE char *key = key_of(reading);
    AUTO_ARRAY meter_reading_t *readings = NULL;
    arrput(readings, *reading);
    cluster->world.save_accounts(cluster->world.context, key, &(account_story_t){.readings = readings});
}

static meter_reading_t read_meter(cluster_t *cluster, meter_t *meter, const association_t *payer, const qos_t *qos) {
    return (meter_reading_t){
        .account = payer ? text_copy(payer->account) : NULL,
        .user = payer ? text_copy(payer->user) : NULL,
        .partition = payer ? text_copy(payer->partition) : NULL,
        .qos = qos ? text_copy(qos->name) : NULL,
        .time_ms = cluster->now_ms,
        .used = meter_read(accounts_advance(cluster, meter), 1),
    };
}

void accounts_save_usage(cluster_t *cluster, association_entry_t *payer) {
    AUTO_RECORD(meter_reading) reading = read_meter(cluster, &payer->meter, &payer->record, NULL);
    save_reading(cluster, &reading);
}

void accounts_save_qos_usage(cluster_t *cluster, qos_entry_t *qos) {
    AUTO_RECORD(meter_reading) reading = read_meter(cluster, &qos->meter, NULL, qos->record);
    save_reading(cluster, &reading);
}

static association_t payer_of(const meter_reading_t *reading) {
    return (association_t){.account = reading->account, .user = reading->user, .partition = reading->partition};
}

// NULL if what it was read from has gone.
static meter_t *meter_of(account_table_t *table, const meter_reading_t *reading) {
    if (reading->qos) {
        qos_entry_t *qos = account_table_qos(table, reading->qos);
        return qos ? &qos->meter : NULL;
    }
    association_t like = payer_of(reading);
    association_entry_t *payer = account_table_entry(table, &like);
    if (!payer && text_equal(like.account, ROOT_ACCOUNT) && !like.partition && !book_user(&table->book, like.user)) {
        payer = account_table_guest(table, like.user);
    }
    return payer ? &payer->meter : NULL;
}

static void sum_usage(cluster_t *cluster, association_entry_t *entry) {
    accounts_advance(cluster, &entry->meter);
    EACH(child, entry->children) {
        sum_usage(cluster, *child);
        EACH(flow, (*child)->meter.flows) {
            meter_add_usage(&entry->meter, flow->name, flow->used);
        }
    }
}

static void build(cluster_t *cluster, const meter_reading_t *readings) {
    account_table_t *table = &cluster->accounts;
    account_table_plant(table);
    table->fading = fading_now(cluster);
    EACH(entry, table->associations) {
        entry->meter.as_of_ms = association_is_account(&entry->record) ? cluster->now_ms : 0;
    }
    EACH(reading, readings) {
        meter_t *meter = meter_of(table, reading);
        if (!meter) {
            AUTO_FREE char *key = key_of(reading);
            cluster->world.save_accounts(cluster->world.context, key, NULL);
            continue;
        }
        meter->as_of_ms = reading->time_ms;
        EACH(amount, reading->used) {
            meter_add_usage(meter, amount->name, (double)amount->count);
        }
    }
    EACH_JOB(job, &cluster->jobs) {
        charge_restore(cluster, job);
    }
    sum_usage(cluster, table->root);
}

void accounts_restore(cluster_t *cluster, account_story_t *story) {
    account_table_t *table = &cluster->accounts;
    table->edition = story->edition;
    table->book = story->edition ? TAKE(story->book) : book_of_new_cluster();
    table->last_association_id = MAX(story->last_association_id, arrlen(table->book.associations));
    table->last_qos_id = MAX(story->last_qos_id, arrlen(table->book.qos));
    build(cluster, story->readings);
    account_story_clear(story);
}

static bool is_forgiven(const book_t *book, const book_t *forgiven, const association_t *payer) {
    EACH(named, forgiven->associations) {
        if (association_is_account(named)
                ? book_is_within(book, payer, named->account)
                : text_equal(named->account, payer->account) && text_equal(named->user, payer->user) &&
                      text_equal(named->partition, payer->partition)) {
            return true;
        }
    }
    return false;
}

// Stores those that are forgiven, and those whose rate may be about to change.
static void keep_reading(cluster_t *cluster, meter_reading_t reading, const meter_t *meter, bool forgiven,
                         meter_reading_t **readings) {
    if (forgiven) {
        amounts_free(&reading.used);
    }
    if (meter->running || (forgiven && meter->flows)) {
        save_reading(cluster, &reading);
    }
    if (meter->flows) {
        arrput(*readings, reading);
    } else {
        meter_reading_clear(&reading);
    }
}

static meter_reading_t *read_all(cluster_t *cluster, const book_t *forgiven) {
    account_table_t *table = &cluster->accounts;
    meter_reading_t *readings = NULL;
    AUTO_ARRAY association_entry_t **entries = association_branch(table->root);
    EACH(entry, entries) {
        const association_t *payer = &(*entry)->record;
        if (!association_is_account(payer)) {
            keep_reading(cluster, read_meter(cluster, &(*entry)->meter, payer, NULL), &(*entry)->meter,
                         is_forgiven(&table->book, forgiven, payer), &readings);
        }
    }
    EACH(qos, table->qos) {
        keep_reading(cluster, read_meter(cluster, &qos->meter, NULL, qos->record), &qos->meter,
                     book_qos(forgiven, qos->record->name), &readings);
    }
    return readings;
}

static void give_ids(account_table_t *table, book_t *book) {
    AUTO_ARRAY const association_t **order = book_in_tree_order(book);
    EACH(record, order) {
        const association_t *old = book_twin(&table->book, *record);
        book_twin(book, *record)->id = old ? old->id : ++table->last_association_id;
    }
    EACH(record, book->qos) {
        const qos_t *old = book_qos(&table->book, record->name);
        record->id = old ? old->id : ++table->last_qos_id;
    }
}

void accounts_replace(cluster_t *cluster, book_t *book, const book_t *forgiven) {
    account_table_t *table = &cluster->accounts;
    AUTO_RECORD(account_story) before = {.readings = read_all(cluster, forgiven)};
    give_ids(table, book);
    EACH_JOB(job, &cluster->jobs) {
        charge_clear(&job->charge);
    }
    account_table_clear(table);
    table->book = TAKE(*book);
    table->edition++;
    account_story_t story = {.book = table->book,
                             .edition = table->edition,
                             .last_association_id = table->last_association_id,
                             .last_qos_id = table->last_qos_id};
    cluster->world.save_accounts(cluster->world.context, BOOK_KEY, &story);
    build(cluster, before.readings);
    EACH_JOB(job, &cluster->jobs) {
        charge_save(cluster, &job->charge);
    }
    cluster->layout_changes++;
}
