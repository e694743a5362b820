#include "nodeagent/holder/relay.h"

#include <sys/socket.h>
#include <unistd.h>

#include "common/limits.h"

enum { MOST_RELAYED_BYTES = 64 * KIB };

bool relay_send(int relay, const assignment_t *assignment) {
    AUTO(bytes_free) bytes_t packed = record_pack(assignment_type(), assignment);
    return packed.size <= MOST_RELAYED_BYTES && send(relay, packed.data, packed.size, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

bool relay_await(assignment_t *assignment) {
    pid_t self = getpid();
    if (write(HOLDER_BELL, &self, sizeof self) < 0) {
        return false;
    }
    AUTO_FREE char *buffer = memory_resize(NULL, MOST_RELAYED_BYTES);
    ssize_t size = recv(HOLDER_RELAY, buffer, MOST_RELAYED_BYTES, 0);
    AUTO_FREE char *error = NULL;
    assignment_clear(assignment);
    return size > 0 && record_unpack(assignment_type(), (bytes_t){buffer, size}, assignment, &error);
}
