// Agents and members give signs of life, and each answer says how long they may pause before the next. So the head of a
// large cluster is not kept busy by hearing that nothing has happened.
#pragma once

#include <stdint.h>
#include <sys/param.h>

enum { PEERS_FOR_A_SECONDS_PAUSE = 16, LONGEST_PAUSE_S = 30 };

// For the peer at `position` among `peer_count`. Pauses differ by up to a half, so that peers which came together
// drift apart.
static inline int64_t pause_of_peer_s(int64_t position, int64_t peer_count, int64_t most_s) {
    int64_t longest_s = MIN(peer_count / PEERS_FOR_A_SECONDS_PAUSE, MIN(most_s, LONGEST_PAUSE_S));
    return longest_s - position % MAX(longest_s / 2, 1);
}
