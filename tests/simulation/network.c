#include "tests/simulation/network.h"

#include "tests/simulation/clients.h"
#include "tests/simulation/head.h"
#include "tests/simulation/host.h"
#include "tests/simulation/monitor.h"

enum { USUAL_DELAY_MS = 2, LONGEST_HOLD_UP_MS = 6000, DIGEST_FACTOR = 1000003 };

static bool is_cut_off(const simulation_t *simulation, int party) {
    return simulation->steady_ms < simulation->cut_until_ms[party];
}

static void deliver(simulation_t *simulation, const happening_t *arrival) {
    const message_t *message = &arrival->message;
    int party = arrival->party;
    if (is_cut_off(simulation, party)) {
        return;
    }
    simulation->digest = simulation->digest * DIGEST_FACTOR + (uint64_t)(simulation->steady_ms * PARTY_COUNT + party);
    if (party == PARTY_HEAD) {
        head_receive(simulation, message);
    } else if (party == PARTY_CLIENTS) {
        clients_receive(simulation, message);
    } else if (party >= PARTY_FIRST_MONITOR) {
        monitor_receive(simulation->monitors[party - PARTY_FIRST_MONITOR], message);
    } else {
        host_receive(simulation->hosts[party], message);
    }
}

int network_send(simulation_t *simulation, int from, int to, const envelope_t *envelope, bytes_t body) {
    const odds_t *odds = &simulation->odds;
    if (is_cut_off(simulation, from) || chance(simulation, odds->drop)) {
        return 0;
    }
    int copies = 1 + chance(simulation, odds->repeat);
    for (int copy = 0; copy < copies; copy++) {
        int64_t delay_ms =
            chance(simulation, odds->hold_up) ? between(simulation, 1, LONGEST_HOLD_UP_MS) : USUAL_DELAY_MS;
        message_t message = {envelope_copy(envelope), bytes_copy(body.data, body.size)};
        after(simulation, delay_ms, (happening_t){.act = deliver, .party = to, .message = message});
    }
    return copies;
}

void network_notify(simulation_t *simulation, int from, const envelope_t *envelope, const record_type_t *type,
                    const void *record) {
    AUTO(bytes_free) bytes_t body = record_pack(type, record);
    envelope_t notice = *envelope;
    notice.kind = MESSAGE_NOTICE;
    network_send(simulation, from, PARTY_HEAD, &notice, body);
}
