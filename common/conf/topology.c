#include "common/conf/topology.h"

#include <inttypes.h>

#include "common/limits.h"

static int64_t count_sockets(const node_line_t *line, const hardware_t *hardware) {
    if (line->sockets_per_board) {
        return hardware->boards * line->sockets_per_board;
    }
    if (hardware->sockets) {
        return hardware->sockets;
    }
    int64_t threads_per_socket = hardware->cores_per_socket * hardware->threads_per_core;
    return hardware->cpus && hardware->cpus % threads_per_socket == 0 ? hardware->cpus / threads_per_socket
                                                                      : hardware->boards;
}

bool topology_resolve(const node_line_t *line, place_t place, hardware_t *hardware, findings_t *findings) {
    *hardware = line->spec.hardware;
    hardware->boards = MAX(hardware->boards, 1);
    hardware->cores_per_socket = MAX(hardware->cores_per_socket, 1);
    hardware->threads_per_core = MAX(hardware->threads_per_core, 1);
    hardware->sockets = count_sockets(line, hardware);
    if (hardware->sockets < hardware->boards) {
        findings_add_remark(findings, place, "there are fewer sockets than Boards=%" PRId64 ", so Boards=1 is used",
                            hardware->boards);
        hardware->boards = 1;
    }
    int64_t cores = MIN(hardware->sockets, MAX_NODE_CPUS + 1) * hardware->cores_per_socket;
    int64_t threads = cores * hardware->threads_per_core;
    if (threads > MAX_NODE_CPUS) {
        findings_add_mistake(findings, place, "sockets x CoresPerSocket x ThreadsPerCore is past the limit of %d CPUs",
                             MAX_NODE_CPUS);
        return false;
    }
    if (hardware->cpus && hardware->cpus != cores && hardware->cpus != threads) {
        findings_add_remark(findings, place,
                            "CPUs=%" PRId64 " is neither the cores nor the threads of Sockets=%" PRId64
                            " CoresPerSocket=%" PRId64 " ThreadsPerCore=%" PRId64 ", so CPUs=%" PRId64 " is used",
                            hardware->cpus, hardware->sockets, hardware->cores_per_socket, hardware->threads_per_core,
                            threads);
    }
    hardware->cpus = hardware->cpus == cores ? cores : threads;
    return true;
}
