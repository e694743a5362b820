#include "nodeagent/holder/relay.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/limits.h"

enum { MOST_RELAYED_BYTES = 64 * KIB };

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
} descriptor_note_t;

bool relay_send(int relay, const assignment_t *assignment, int listener) {
    AUTO(bytes_free) bytes_t packed = record_pack(assignment_type(), assignment);
    descriptor_note_t note = {.space = {0}};
    note.header =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&note.header), &listener, sizeof listener);
    struct iovec data = {packed.data, packed.size};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = &note, .msg_controllen = sizeof note};
    return packed.size <= MOST_RELAYED_BYTES && sendmsg(relay, &message, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

// The listener arrives as the lowest free descriptor, which is the one just closed.
bool relay_await(assignment_t *assignment) {
    close(HOLDER_LISTENER);
    pid_t self = getpid();
    if (write(HOLDER_BELL, &self, sizeof self) < 0) {
        return false;
    }
    AUTO_FREE char *buffer = memory_resize(NULL, MOST_RELAYED_BYTES);
    descriptor_note_t note = {.space = {0}};
    struct iovec data = {buffer, MOST_RELAYED_BYTES};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = &note, .msg_controllen = sizeof note};
    ssize_t size = recvmsg(HOLDER_RELAY, &message, MSG_CMSG_CLOEXEC);
    AUTO_FREE char *error = NULL;
    assignment_clear(assignment);
    return size > 0 && memcmp(CMSG_DATA(&note.header), &(int){HOLDER_LISTENER}, sizeof(int)) == 0 &&
           record_unpack(assignment_type(), (bytes_t){buffer, size}, assignment, &error);
}
