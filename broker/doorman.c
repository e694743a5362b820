#include "broker/doorman.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/containers.h"
#include "common/host/clock.h"
#include "common/host/log.h"
#include "common/limits.h"

enum {
    SPARE_DESCRIPTORS = 16,   // for files, and for accepting in order to refuse
    DAEMONS_DESCRIPTORS = 32, // so that the controller and an agent can always return
    RECOUNT_INTERVAL_MS = 1000,
    NOBODY = -1, // parties are uids, and these two
    THE_NETWORK = -2,
};

// ZeroMQ closes connections unseen, so counts are too high until a descriptor is used again or all are recounted.
typedef struct {
    int64_t *parties; // by descriptor
    struct {
        int64_t key;
        int64_t value;
    } * counts; // by party
    int64_t next_recount_ms;
} doorman_t;

static int64_t party_of(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) < 0) {
        return NOBODY;
    }
    return peer.uid == (uid_t)-1 ? THE_NETWORK : (int64_t)peer.uid;
}

static void count(doorman_t *doorman, int64_t party, int more) {
    int64_t connections = hmget(doorman->counts, party) + more;
    hmput(doorman->counts, party, connections);
}

static void enter(doorman_t *doorman, int connection, int64_t party) {
    while (arrlen(doorman->parties) <= connection) {
        arrput(doorman->parties, NOBODY);
    }
    count(doorman, doorman->parties[connection], -1);
    count(doorman, party, 1);
    doorman->parties[connection] = party;
}

static void recount(doorman_t *doorman) {
    for (int connection = 0; connection < arrlen(doorman->parties); connection++) {
        if (doorman->parties[connection] != NOBODY) {
            enter(doorman, connection, party_of(connection));
        }
    }
}

// A new descriptor is the lowest that is free, so its number tells how many are in use.
static bool has_room(doorman_t *doorman, int connection, int64_t party) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    int64_t usable = (int64_t)MIN(limit.rlim_cur, INT32_MAX) - SPARE_DESCRIPTORS;
    if (party == 0 || party == geteuid()) {
        return connection < usable;
    }
    int64_t share = party == THE_NETWORK ? usable / 2 : MIN(usable / 2, MAX_USER_CONNECTIONS);
    return connection < usable - DAEMONS_DESCRIPTORS && hmget(doorman->counts, party) <= share;
}

static bool admits(doorman_t *doorman, int connection) {
    int64_t party = party_of(connection);
    enter(doorman, connection, party);
    if (!has_room(doorman, connection, party) && clock_steady_ms() >= doorman->next_recount_ms) {
        doorman->next_recount_ms = clock_steady_ms() + RECOUNT_INTERVAL_MS;
        recount(doorman);
        if (!has_room(doorman, connection, party)) {
            AUTO_FREE char *who = party == THE_NETWORK ? text_copy("the network") : text_format("uid %u", (uid_t)party);
            log_warning("turning away connections from %s, with %d descriptors in use: see LimitNOFILE and "
                        "MAX_USER_CONNECTIONS",
                        who, connection);
        }
    }
    if (!has_room(doorman, connection, party)) {
        enter(doorman, connection, NOBODY);
        return false;
    }
    return true;
}

// Descriptors are the process's, and accept4 is given no context.
bool doorman_admits(int connection) {
    static doorman_t doorman;
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    bool admitted = admits(&doorman, connection);
    pthread_mutex_unlock(&turn);
    return admitted;
}
