// reservation.list
#include "controller/requests/call.h"
#include "controller/state/reservations.h"

bool handle_reservation_list(call_t *call, const nothing_t *request, reservation_listing_t *reply) {
    if (!call_check_privacy(call, PRIVATE_RESERVATIONS)) {
        return false;
    }
    EACH(reservation, call->cluster->reservations) {
        reservation_row_t row = {
            .reservation = reservation_copy(&(*reservation)->record),
            .active = (*reservation)->active,
            .node_list = nodes_fold((*reservation)->nodes),
            .node_count = arrlen((*reservation)->nodes),
        };
        EACH(node, (*reservation)->nodes) {
            const hardware_t *hardware = &(*node)->record.spec.hardware;
            row.core_count += hardware->sockets * hardware->cores_per_socket;
            row.cpu_count += hardware->cpus;
        }
        arrput(reply->rows, row);
    }
    return true;
}
