#include "controller/state/account_table.h"

#include <inttypes.h>

#include "common/accounts/caps.h"

association_entry_t *account_table_entry(const account_table_t *table, const association_t *like) {
    const association_t *record = book_twin(&table->book, like);
    return record ? &table->associations[record - table->book.associations] : NULL;
}

qos_entry_t *account_table_qos(const account_table_t *table, const char *name) {
    const qos_t *record = text_is_empty(name) ? NULL : book_qos(&table->book, name);
    return record ? &table->qos[record - table->book.qos] : NULL;
}

static bool bounds_accruing(const cap_t *caps) {
    EACH(cap, caps) {
        if (cap_measure(cap->kind) == MEASURE_ACCRUING) {
            return true;
        }
    }
    return false;
}

void account_table_plant(account_table_t *table) {
    const book_t *book = &table->book;
    table->highest_association_priority = table->highest_qos_priority = table->reckoned_ms = 0;
    table->bounds_accruing = table->has_officers = false;
    sh_new_strdup(table->guests);
    EACH(record, book->associations) {
        arrput(table->associations, (association_entry_t){.record = association_in_force(book, record)});
        table->highest_association_priority = MAX(table->highest_association_priority, record->priority);
        table->bounds_accruing |= bounds_accruing(record->caps);
    }
    AUTO_ARRAY const association_t **order = book_in_tree_order(book);
    EACH(record, order) {
        association_entry_t *entry = &table->associations[*record - book->associations];
        const association_t *parent = book_parent(book, *record);
        if (parent) {
            entry->parent = &table->associations[parent - book->associations];
            arrput(entry->parent->children, entry);
        } else {
            table->root = entry;
        }
    }
    EACH(record, book->qos) {
        arrput(table->qos, ((qos_entry_t){.record = record, .meter.lasting = qos_has_flag(record, QOS_NO_DECAY)}));
        table->highest_qos_priority = MAX(table->highest_qos_priority, record->priority);
        table->bounds_accruing |= bounds_accruing(record->caps);
    }
    EACH(user, book->users) {
        table->has_officers |= user->coordinates || (user->admin_level && !text_equal(user->name, "root"));
    }
}

static void entry_clear(association_entry_t *entry) {
    association_clear(&entry->record);
    arrfree(entry->children);
    meter_clear(&entry->meter);
    EACH(circuit, entry->circuits) {
        arrfree((*circuit)->qos);
        arrfree((*circuit)->meters);
        free(*circuit);
    }
    arrfree(entry->circuits);
}

static void named_meters_free(named_meter_t **meters) {
    for (ptrdiff_t index = 0; index < shlen(*meters); index++) {
        meter_clear((*meters)[index].value);
        free((*meters)[index].value);
    }
    shfree(*meters);
}

void account_table_fell(account_table_t *table) {
    EACH(entry, table->associations) {
        entry_clear(entry);
    }
    for (ptrdiff_t index = 0; index < shlen(table->guests); index++) {
        entry_clear(table->guests[index].value);
        free(table->guests[index].value);
    }
    EACH(entry, table->qos) {
        meter_clear(&entry->meter);
        named_meters_free(&entry->by_user);
        named_meters_free(&entry->by_account);
    }
    arrfree(table->associations);
    shfree(table->guests);
    arrfree(table->qos);
    table->root = NULL;
}

void account_table_clear(account_table_t *table) {
    account_table_fell(table);
    book_clear(&table->book);
}

association_entry_t *account_table_member(const account_table_t *table, const char *user, const char *account,
                                          const char *partition) {
    const account_user_t *known = book_user(&table->book, user);
    if (!known) {
        return NULL;
    }
    association_t like = {.account = (char *)text_or(account, known->default_account), .user = known->name};
    association_entry_t *general = account_table_entry(table, &like);
    like.partition = (char *)partition;
    association_entry_t *special = account_table_entry(table, &like);
    return special ? special : general;
}

char *job_owner_name(const job_t *job) {
    return text_is_empty(job->user) ? text_format("%" PRId64, job->uid) : text_copy(job->user);
}

association_entry_t *account_table_payer(const account_table_t *table, const job_t *job, const char *partition) {
    AUTO_FREE char *user = job_owner_name(job);
    association_entry_t *payer = account_table_member(table, user, job->request.account, partition);
    payer = payer ? payer : account_table_member(table, user, NULL, partition);
    struct guest *guests = table->guests; // a look-up assigns to it
    return payer ? payer : shget(guests, user);
}

association_entry_t *account_table_guest(account_table_t *table, const char *user) {
    association_entry_t *guest = shget(table->guests, user);
    if (!guest) {
        guest = NEW(association_entry_t);
        guest->record = (association_t){.account = text_copy(ROOT_ACCOUNT), .user = text_copy(user), .shares = 1};
        guest->parent = table->root;
        arrput(table->root->children, guest);
        shput(table->guests, user, guest);
        table->reckoned_ms = 0;
    }
    return guest;
}

meter_t *named_meter(named_meter_t **meters, const char *name) {
    if (!*meters) {
        sh_new_strdup(*meters);
    }
    meter_t *meter = shget(*meters, name);
    if (!meter) {
        meter = NEW(meter_t);
        shput(*meters, name, meter);
    }
    return meter;
}

static bool is_circuit_for(const circuit_t *circuit, qos_entry_t *const *qos) {
    bool same = arrlen(circuit->qos) == arrlen(qos);
    for (ptrdiff_t index = 0; same && index < arrlen(qos); index++) {
        same = circuit->qos[index] == qos[index];
    }
    return same;
}

const circuit_t *association_circuit(association_entry_t *payer, qos_entry_t *const *qos) {
    EACH(known, payer->circuits) {
        if (is_circuit_for(*known, qos)) {
            return *known;
        }
    }
    circuit_t *circuit = NEW(circuit_t);
    for (association_entry_t *entry = payer; entry; entry = entry->parent) {
        arrput(circuit->meters, &entry->meter);
    }
    EACH(each, qos) {
        arrput(circuit->qos, *each);
        arrput(circuit->meters, &(*each)->meter);
        arrput(circuit->meters, named_meter(&(*each)->by_user, payer->record.user));
        arrput(circuit->meters, named_meter(&(*each)->by_account, payer->record.account));
    }
    arrput(payer->circuits, circuit);
    return circuit;
}

static void add_branch(association_entry_t *entry, association_entry_t ***branch) {
    arrput(*branch, entry);
    EACH(child, entry->children) {
        add_branch(*child, branch);
    }
}

association_entry_t **association_branch(association_entry_t *top) {
    association_entry_t **branch = NULL;
    add_branch(top, &branch);
    return branch;
}
