#include "controller/sched/placement.h"

#include "common/limits.h"
#include "common/notation/hostlist.h"
#include "controller/sched/constraint.h"

// A node and how many of the demand's tasks it could take.
typedef struct {
    node_entry_t *node;
    int64_t capacity;
    ptrdiff_t preference;
} offer_t;

static int compare_weights(const void *a, const void *b) {
    const offer_t *first = a;
    const offer_t *second = b;
    int order = COMPARE(first->node->record.weight, second->node->record.weight);
    return order ? order : COMPARE(first->preference, second->preference);
}

static int compare_capacities(const void *a, const void *b) {
    int order = COMPARE(((const offer_t *)b)->capacity, ((const offer_t *)a)->capacity);
    return order ? order : compare_weights(a, b);
}

static int compare_names(const void *a, const void *b) {
    return hostlist_compare_names(node_name(((const offer_t *)a)->node), node_name(((const offer_t *)b)->node));
}

typedef struct {
    node_entry_t *key;
    bool value; // required, else excluded
} wish_t;

static bool note_wishes(cluster_t *cluster, const char *list, bool required, wish_t **wishes, ptrdiff_t *count) {
    AUTO_ARRAY node_entry_t **nodes = NULL;
    AUTO_FREE char *error = NULL;
    bool all_known = node_table_find_list(&cluster->nodes, list, &nodes, &error);
    EACH(node, nodes) {
        hmput(*wishes, *node, required);
    }
    *count = arrlen(nodes);
    return all_known;
}

candidates_t candidates_find(cluster_t *cluster, const demand_t *demand, const partition_entry_t *partition) {
    wish_t *wishes = NULL;
    ptrdiff_t required_count = 0;
    ptrdiff_t excluded_count = 0;
    bool all_known = note_wishes(cluster, demand->required_nodes, true, &wishes, &required_count);
    note_wishes(cluster, demand->excluded_nodes, false, &wishes, &excluded_count);

    candidates_t candidates = {.partition = &partition->story.current, .licenses = licenses_of(demand->licenses)};
    AUTO_ARRAY offer_t *others = NULL;
    EACH(node, partition->nodes) {
        const wish_t *wish = wishes ? hmgetp_null(wishes, *node) : NULL;
        if (!constraint_is_met(demand->features, (*node)->record.active_features)) {
            continue;
        }
        if (wish && wish->value) {
            arrput(candidates.nodes, *node);
        } else if (!wish && required_count < demand->max_nodes) {
            arrput(others, ((offer_t){.node = *node, .preference = node - partition->nodes}));
        }
    }
    hmfree(wishes);
    candidates.required_count = arrlen(candidates.nodes);
    candidates.lacks_required = !all_known || candidates.required_count < required_count;
    array_sort(others, compare_weights);
    EACH(other, others) {
        arrput(candidates.nodes, other->node);
    }
    return candidates;
}

void candidates_clear(candidates_t *candidates) {
    arrfree(candidates->nodes);
    amounts_free(&candidates->licenses);
}

static int64_t cpus_for(const demand_t *demand, const node_entry_t *node, int64_t tasks) {
    int64_t cpus = MAX(demand->min_cpus_per_node, demand->overcommit ? 0 : tasks * demand->cpus_per_task);
    return demand->exclusive ? node->ledger.shape.cpu_count : roundup(cpus, node->ledger.shape.core_size);
}

static int64_t memory_for(const demand_t *demand, const node_entry_t *node, int64_t cpus) {
    int64_t by_cpu_mb = MIN(cpus * demand->memory_per_cpu_mb, node_memory_mb(node));
    return demand->all_memory ? node_memory_mb(node) : MAX(demand->memory_mb, by_cpu_mb);
}

static int64_t capacity_of(const demand_t *demand, const node_entry_t *node, room_t room) {
    int64_t cpus = room.cpus;
    room.memory_mb = demand->shares_memory ? node_memory_mb(node) : MAX(room.memory_mb, 0);
    if (demand->memory_per_cpu_mb) {
        cpus = MIN(cpus, room.memory_mb / demand->memory_per_cpu_mb);
        cpus -= demand->exclusive ? 0 : cpus % node->ledger.shape.core_size;
    }
    int64_t least_cpus = cpus_for(demand, node, 1);
    if (cpus < demand->min_cpus_per_node || room.cpus < least_cpus ||
        room.memory_mb < memory_for(demand, node, least_cpus) ||
        node->record.spec.hardware.tmp_disk_mb < demand->tmp_disk_mb) {
        return 0;
    }
    int64_t tasks = demand->overcommit ? MAX_TASKS : cpus / demand->cpus_per_task;
    return demand->tasks_per_node ? MIN(tasks, demand->tasks_per_node) : tasks;
}

static int64_t capacity_of_first(const offer_t *offers, ptrdiff_t count) {
    int64_t total = 0;
    for (ptrdiff_t index = 0; index < count; index++) {
        total += offers[index].capacity;
    }
    return total;
}

// Moves the offers to take to the front, and returns how many they are; 0 if these offers are not enough.
static ptrdiff_t choose(const demand_t *demand, offer_t *offers, ptrdiff_t required_count) {
    ptrdiff_t offered = arrlen(offers);
    ptrdiff_t most = MIN(offered, demand->max_nodes);
    if (!offers || offered < demand->min_nodes) {
        return 0;
    }
    qsort(offers + required_count, offered - required_count, sizeof *offers, compare_capacities);
    ptrdiff_t count = demand->spread ? most : demand->min_nodes;
    int64_t capacity = capacity_of_first(offers, count);
    while (capacity < demand->tasks && count < most) {
        capacity += offers[count++].capacity;
    }
    if (capacity < demand->tasks) {
        return 0;
    }
    qsort(offers + required_count, offered - required_count, sizeof *offers, compare_weights);
    if (capacity_of_first(offers, count) < demand->tasks) { // the preferred nodes will not do, so the roomiest must
        qsort(offers + required_count, offered - required_count, sizeof *offers, compare_capacities);
    }
    return count;
}

static portion_t *share_out(const demand_t *demand, offer_t *offers, ptrdiff_t count) {
    qsort(offers, count, sizeof *offers, compare_names);
    int64_t spare_tasks = demand->tasks - count; // each node has one to begin with
    portion_t *portions = NULL;
    for (ptrdiff_t index = 0; index < count; index++) {
        portion_t portion = {.node = offers[index].node, .tasks = MAX(1, demand->tasks_per_node)};
        if (demand->tasks) {
            int64_t wanted = demand->overcommit ? howmany(spare_tasks, count - index) : spare_tasks;
            portion.tasks = 1 + MIN(wanted, offers[index].capacity - 1);
            spare_tasks -= portion.tasks - 1;
        }
        portion.load = (load_t){.partition = demand->partition, .cpus = cpus_for(demand, portion.node, portion.tasks)};
        portion.load.memory_mb = demand->shares_memory ? 0 : memory_for(demand, portion.node, portion.load.cpus);
        arrput(portions, portion);
    }
    return portions;
}

const amount_t *license_lacking(const candidates_t *candidates, view_t view) {
    EACH(license, candidates->licenses) {
        if (view.licenses_free && license->count && view.licenses_free(license->name, view.context) < license->count) {
            return license;
        }
    }
    return NULL;
}

portion_t *place(const demand_t *demand, const candidates_t *candidates, view_t view) {
    if (candidates->lacks_required || license_lacking(candidates, view)) {
        return NULL;
    }
    ptrdiff_t ideal_count = demand->spread ? demand->max_nodes : demand->min_nodes;
    ptrdiff_t candidate_count = arrlen(candidates->nodes);
    AUTO_ARRAY offer_t *offers = NULL;
    for (ptrdiff_t index = 0; index < candidate_count; index++) {
        node_entry_t *node = candidates->nodes[index];
        offer_t offer = {node, capacity_of(demand, node, view.room_on(node, candidates->partition, view.context)),
                         index};
        if (!offer.capacity && index < candidates->required_count) {
            return NULL;
        }
        if (offer.capacity && ideal_count == 1 && offer.capacity >= demand->tasks && !candidates->required_count) {
            return share_out(demand, &offer, 1);
        }
        if (offer.capacity) {
            arrput(offers, offer);
        }
        // Look no further if the first offers will do, nor at heavier nodes if the lighter ones will.
        bool last = index + 1 == candidate_count;
        bool ideal =
            offer.capacity && arrlen(offers) == ideal_count && capacity_of_first(offers, ideal_count) >= demand->tasks;
        bool heavier_next = !last && !demand->spread && index >= candidates->required_count &&
                            candidates->nodes[index + 1]->record.weight != node->record.weight;
        ptrdiff_t count = last || ideal || heavier_next ? choose(demand, offers, candidates->required_count) : 0;
        if (count) {
            return share_out(demand, offers, count);
        }
    }
    return NULL;
}

bool placement_exists(const demand_t *demand, const candidates_t *candidates, view_t view) {
    AUTO_ARRAY portion_t *portions = place(demand, candidates, view);
    return portions;
}

lack_t node_lack(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node, const room_t *room) {
    int64_t cpus = cpus_for(demand, node, MAX(1, howmany(demand->tasks, demand->max_nodes)));
    int64_t memory_mb = memory_for(demand, node, cpus);
    if (room->cpus < cpus) {
        return (lack_t){LACKS_CPUS, .needed = cpus, .available = room->cpus};
    }
    return room->memory_mb < memory_mb ? (lack_t){LACKS_MEMORY, .needed = memory_mb, .available = room->memory_mb}
                                       : (lack_t){0};
}

bool node_suits(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node) {
    int64_t capacity = capacity_of(demand, node, room_when_empty(node, candidates->partition, NULL));
    return capacity > 0 && (demand->max_nodes > 1 || capacity >= demand->tasks);
}
