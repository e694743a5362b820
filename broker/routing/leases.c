// The broker's part in common/protocol/lease.h.
#include "broker/routing/switchboard.h"
#include "common/protocol/lease.h"

void switchboard_check_leases(router_t *router, const arrival_t *check) {
    AUTO_RECORD(lease_check) answer = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack(lease_check_type(), check->body, &answer, &error)) {
        return;
    }
    EACH(tenant, answer.tenants) {
        tenant->gone = tenant->pid <= 0 || tenant->pid > INT32_MAX ||
                       !router->wires.process_lives((pid_t)tenant->pid, tenant->start_ticks);
    }
    AUTO(bytes_free) bytes_t body = record_pack(lease_check_type(), &answer);
    arrival_t notice = {.envelope = {.kind = MESSAGE_NOTICE, .verb = VERB_LEASE_CHECK}, .body = body};
    AUTO_RECORD(problem) lost = {0}; // it will ask again
    switchboard_to_controller(router, &notice, &(sender_t){.role = ROLE_BROKER}, 0, NULL, &lost);
}
