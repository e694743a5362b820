#include "controller/state/node_table.h"

#include "common/notation/hostlist.h"

void bad_run_clear(bad_run_t *run) {
    free(run->cause);
    hmfree(run->moved_jobs);
    *run = (bad_run_t){0};
}

node_entry_t *node_table_add(node_table_t *table, node_t *record, int64_t now_ms) {
    node_entry_t *node = NEW(node_entry_t);
    node->record = TAKE(*record);
    node->last_busy_time_ms = now_ms;
    if (!table->by_name) {
        sh_new_strdup(table->by_name);
    }
    shput(table->by_name, node_name(node), node);
    arrput(table->all, node);
    return node;
}

static void node_free(node_entry_t *node) {
    node_clear(&node->record);
    ledger_clear(&node->ledger);
    free(node->session);
    free(node->incarnation);
    arrfree(node->strays);
    arrfree(node->taken_results);
    bad_run_clear(&node->bad_run);
    arrfree(node->partitions);
    arrfree(node->reservations);
    free(node);
}

void node_table_remove(node_table_t *table, node_entry_t *node) {
    ptrdiff_t index = arrlen(table->all) - 1;
    while (table->all[index] != node) {
        index--;
    }
    arrdel(table->all, index);
    for (index = arrlen(table->reporters) - 1; index >= 0; index--) {
        if (table->reporters[index] == node) {
            arrdel(table->reporters, index);
        }
    }
    (void)shdel(table->by_name, node_name(node));
    node_free(node);
}

void node_table_clear(node_table_t *table) {
    EACH(node, table->all) {
        node_free(*node);
    }
    arrfree(table->all);
    arrfree(table->reporters);
    arrfree(table->vacancies);
    shfree(table->by_name);
}

vacancy_t vacancy_of(int64_t cpus, int64_t memory_mb) {
    return (vacancy_t){(int32_t)MAX(cpus, 0), (int32_t)MIN(MAX(memory_mb, 0), INT32_MAX)};
}

vacancy_t node_vacancy(const node_entry_t *node) {
    return vacancy_of(node->ledger.free_cpus, node_memory_mb(node) - node->ledger.held_memory_mb);
}

void node_table_number(node_table_t *table) {
    arrfree(table->vacancies);
    EACH(node, table->all) {
        (*node)->position = node - table->all;
        arrput(table->vacancies, node_vacancy(*node));
    }
}

// While the layout changes, positions mean nothing; all are then numbered again.
void node_table_note_vacancy(node_table_t *table, const node_entry_t *node) {
    if (node->position < arrlen(table->vacancies)) {
        table->vacancies[node->position] = node_vacancy(node);
    }
}

node_entry_t *node_table_find(node_table_t *table, const char *name) {
    return table->by_name && name ? shget(table->by_name, name) : NULL;
}

bool node_table_find_list(node_table_t *table, const char *list, node_entry_t ***nodes, char **error) {
    AUTO_TEXTS char **names = NULL;
    if (!text_is_empty(list) && !hostlist_expand(list, &names, error)) {
        return false;
    }
    struct {
        node_entry_t *key;
    } *seen = NULL;
    const char *unknown = NULL;
    EACH(name, names) {
        node_entry_t *node = node_table_find(table, *name);
        if (!node) {
            unknown = unknown ? unknown : *name;
        } else if (hmgeti(seen, node) < 0) {
            hmputs(seen, (__typeof__(*seen)){node});
            arrput(*nodes, node);
        }
    }
    hmfree(seen);
    return !unknown || fail(error, "no node is named %s", unknown);
}

const char *node_name(const node_entry_t *node) {
    return node->record.spec.name;
}

int64_t node_memory_mb(const node_entry_t *node) {
    return node->record.spec.hardware.memory_mb - node->record.spec.reserved_memory_mb;
}

bool node_is_responding(const node_entry_t *node) {
    return node->session && !node->leaving && node->silent_s < node->pause_s + NOT_RESPONDING_AFTER_S;
}

bool node_takes_work(const node_entry_t *node) {
    return node_is_responding(node) && !node->record.down && !node->record.drain && arrlen(node->strays) == 0;
}

char *nodes_fold(node_entry_t *const *nodes) {
    AUTO_ARRAY char **names = NULL;
    EACH(node, nodes) {
        arrput(names, (*node)->record.spec.name);
    }
    hostlist_sort(names);
    return names ? hostlist_fold(names) : NULL;
}
