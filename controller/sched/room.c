#include "controller/sched/room.h"

#include <string.h>

#include "controller/state/licenses.h"

static void count_load(room_t *room, const load_t *load, int sign) {
    const partition_t *partition = room->partition;
    if (!partition) {
        return;
    }
    int64_t most_holders = partition_most_holders(partition);
    bool own = (partition->max_cpus_per_node || most_holders > 1) && text_equal(load->partition, partition->name);
    bool fellow = own && load->sharing;
    int64_t cpus = sign * load->cpus;
    room->cpus += cpus;
    room->memory_mb += sign * load->memory_mb;
    room->partition_cpus += own && partition->max_cpus_per_node ? cpus : 0;
    room->open_cpus += fellow ? 0 : cpus;
    room->seats += fellow ? cpus : most_holders * cpus;
    for (size_t kind = 0; kind < MAX_GRES_KINDS; kind++) {
        room->gres[kind] += sign * load->gres[kind];
    }
    for (size_t socket = 0; socket < MAX_COUNTED_SOCKETS; socket++) {
        room->socket_cpus[socket] += sign * load->socket_cpus[socket];
    }
}

void room_take(room_t *room, const load_t *load) {
    count_load(room, load, -1);
}

void room_give(room_t *room, const load_t *load) {
    count_load(room, load, +1);
}

void room_narrow(room_t *room, const room_t *other) {
    room->partition = other->partition ? room->partition : NULL;
    room->cpus = MIN(room->cpus, other->cpus);
    room->memory_mb = MIN(room->memory_mb, other->memory_mb);
    room->partition_cpus = MIN(room->partition_cpus, other->partition_cpus);
    room->open_cpus = MIN(room->open_cpus, other->open_cpus);
    room->seats = MIN(room->seats, other->seats);
    for (size_t kind = 0; kind < MAX_GRES_KINDS; kind++) {
        room->gres[kind] = MIN(room->gres[kind], other->gres[kind]);
    }
    for (size_t socket = 0; socket < MAX_COUNTED_SOCKETS; socket++) {
        room->socket_cpus[socket] = MIN(room->socket_cpus[socket], other->socket_cpus[socket]);
    }
}

room_t room_when_empty(const node_entry_t *node, const partition_t *partition, const void *unused) {
    const ledger_t *ledger = &node->ledger;
    int64_t cpus = ledger->shape.cpu_count;
    room_t room = {
        .partition = partition,
        .cpus = cpus,
        .memory_mb = node_memory_mb(node),
        .partition_cpus = partition->max_cpus_per_node ? partition->max_cpus_per_node : cpus,
        .open_cpus = cpus,
        .seats = cpus * partition_most_holders(partition),
    };
    EACH(kind, ledger->kinds) {
        room.gres[kind - ledger->kinds] = kind->count;
    }
    for (int64_t socket = ledger_counted_sockets(ledger) - 1; socket >= 0; socket--) {
        room.socket_cpus[socket] = (int32_t)ledger->shape.socket_size;
    }
    return room;
}

room_t room_when_idle(const node_entry_t *node, const partition_t *partition, const void *unused) {
    return node_takes_work(node) ? room_when_empty(node, partition, NULL) : (room_t){0};
}

static void count_open_cpus(const ledger_t *ledger, room_t *room) {
    AUTO_ARRAY seat_t *cores =
        ledger_open_cores(ledger, room->partition->name, partition_most_holders(room->partition));
    room->open_cpus = arrlen(cores) * ledger->shape.core_size;
    room->seats = 0;
    EACH(core, cores) {
        room->seats += (partition_most_holders(room->partition) - core->holders) * ledger->shape.core_size;
    }
}

room_t room_now(const node_entry_t *node, const partition_t *partition, const void *unused) {
    const ledger_t *ledger = &node->ledger;
    room_t room = room_when_idle(node, partition, NULL);
    if (!room.partition || !arrlen(ledger->claims)) {
        return room;
    }
    room.cpus = room.open_cpus = room.seats = ledger->free_cpus;
    room.memory_mb -= ledger->held_memory_mb;
    memcpy(room.socket_cpus, ledger->free_socket_cpus, sizeof room.socket_cpus);
    for (ptrdiff_t kind = 0; kind < arrlen(ledger->kinds); kind++) {
        room.gres[kind] -= ledger->held_gres[kind];
    }
    if (partition->max_cpus_per_node) {
        EACH(claim, ledger->claims) {
            bool counts = !claim->suspended && text_equal(claim->partition, partition->name);
            room.partition_cpus -= counts ? claim->load.cpus : 0;
        }
    }
    if (partition_most_holders(partition) > 1) {
        count_open_cpus(ledger, &room);
    }
    return room;
}

static int64_t all_licenses(const char *name, const void *cluster) {
    return licenses_total(cluster, name);
}

static int64_t licenses_now(const char *name, const void *cluster) {
    return licenses_total(cluster, name) - licenses_held(cluster, name);
}

view_t view_when_empty(const cluster_t *cluster) {
    return (view_t){room_when_empty, cluster, all_licenses, NULL};
}

view_t view_when_idle(const cluster_t *cluster) {
    return (view_t){room_when_idle, cluster, all_licenses, NULL};
}

view_t view_now(const cluster_t *cluster) {
    return (view_t){room_now, cluster, licenses_now, cluster->nodes.vacancies};
}
