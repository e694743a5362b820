#include "cli/srun/exchange.h"

#include <inttypes.h>
#include <string.h>

#include "common/host/wire_stream.h"
#include "common/limits.h"
#include "common/protocol/task_io.h"

enum { STATUS_BITS = 0xff };

typedef enum { PART_NONE, PART_AWAITED, PART_GIVEN } part_t;

typedef struct {
    char *key;
    part_t *parts; // for each node
    int64_t awaited;
    char *data; // a growing array
} gathering_t;

typedef struct {
    bytes_t frame;
    int64_t readers;
} letter_t;

typedef struct {
    wire_reader_t reader;
    letter_t **letters; // oldest first
    size_t taken_bytes; // of the first
} peer_t;

// These come on different lanes, so in any order.
typedef struct {
    bool has_joined;
    bool has_deserted;
    bool has_exited;
    bool has_failed;
} fate_t;

struct exchange {
    int64_t node_count;
    int64_t task_count;
    peer_t *peers;
    fate_t *fates;
    gathering_t *gatherings; // oldest first
    bool is_mpi;             // a rank has joined
    char *abort_cause;
    int64_t abort_status;
};

exchange_t *exchange_new(int64_t node_count, int64_t task_count) {
    exchange_t *exchange = NEW(exchange_t);
    *exchange = (exchange_t){node_count, task_count, .peers = memory_allocate(node_count * sizeof(peer_t)),
                             .fates = memory_allocate(task_count * sizeof(fate_t))};
    return exchange;
}

static void letter_release(letter_t *letter) {
    if (--letter->readers == 0) {
        bytes_free(&letter->frame);
        free(letter);
    }
}

static void gathering_clear(gathering_t *gathering) {
    free(gathering->key);
    free(gathering->parts);
    arrfree(gathering->data);
}

void exchange_destroy(exchange_t **exchange) {
    AUTO_FREE exchange_t *closing = TAKE(*exchange);
    if (!closing) {
        return;
    }
    for (peer_t *peer = closing->peers; peer < closing->peers + closing->node_count; peer++) {
        wire_reader_clear(&peer->reader);
        EACH(letter, peer->letters) {
            letter_release(*letter);
        }
        arrfree(peer->letters);
    }
    EACH(gathering, closing->gatherings) {
        gathering_clear(gathering);
    }
    arrfree(closing->gatherings);
    free(closing->peers);
    free(closing->fates);
    free(closing->abort_cause);
}

// Takes `cause`.
static void abort_step(exchange_t *exchange, int64_t status, char *cause) {
    if (exchange->abort_cause) {
        free(cause);
        return;
    }
    exchange->abort_cause = cause;
    exchange->abort_status = status & STATUS_BITS;
}

static bool is_node(const exchange_t *exchange, int64_t node) {
    return node >= 0 && node < exchange->node_count;
}

// `nodes` is a growing array that is not empty.
static void post(exchange_t *exchange, const note_t *note, const int64_t *nodes) {
    letter_t *letter = NEW(letter_t);
    *letter = (letter_t){wire_frame(note_type(), note), .readers = 1};
    EACH(node, nodes) {
        letter->readers++;
        arrput(exchange->peers[*node].letters, letter);
    }
    letter_release(letter);
}

bool exchange_take(exchange_t *exchange, int64_t node, bytes_t *piece) {
    peer_t *peer = &exchange->peers[node];
    if (!arrlen(peer->letters)) {
        return false;
    }
    bytes_t frame = peer->letters[0]->frame;
    *piece = bytes_copy(frame.data + peer->taken_bytes, MIN(frame.size - peer->taken_bytes, TASK_IO_PIECE_BYTES));
    peer->taken_bytes += piece->size;
    if (peer->taken_bytes == frame.size) {
        letter_release(peer->letters[0]);
        arrdel(peer->letters, 0);
        peer->taken_bytes = 0;
    }
    return true;
}

static gathering_t *begin_gathering(exchange_t *exchange, const note_t *note) {
    gathering_t gathering = {text_copy(note->key), .parts = memory_allocate(exchange->node_count * sizeof(part_t))};
    for (int64_t index = 0; index < (note->nodes ? arrlen(note->nodes) : exchange->node_count); index++) {
        int64_t node = note->nodes ? note->nodes[index] : index;
        if (is_node(exchange, node) && gathering.parts[node] == PART_NONE) {
            gathering.parts[node] = PART_AWAITED;
            gathering.awaited++;
        }
    }
    arrput(exchange->gatherings, gathering);
    return &arrlast(exchange->gatherings);
}

static gathering_t *find_gathering(exchange_t *exchange, int64_t node, const note_t *note) {
    EACH(gathering, exchange->gatherings) {
        if (gathering->parts[node] == PART_AWAITED && text_equal(gathering->key, note->key)) {
            return gathering;
        }
    }
    return begin_gathering(exchange, note);
}

static void conclude(exchange_t *exchange, gathering_t *gathering) {
    AUTO_ARRAY int64_t *givers = NULL;
    for (int64_t node = 0; node < exchange->node_count; node++) {
        if (gathering->parts[node] == PART_GIVEN) {
            arrput(givers, node);
        }
    }
    note_t whole = {.kind = NOTE_GATHER, .key = gathering->key, .data = {gathering->data, arrlen(gathering->data)}};
    post(exchange, &whole, givers);
    ptrdiff_t index = gathering - exchange->gatherings;
    gathering_clear(gathering);
    arrdel(exchange->gatherings, index);
}

static void gather(exchange_t *exchange, int64_t node, const note_t *note) {
    gathering_t *gathering = find_gathering(exchange, node, note);
    if (arrlen(gathering->data) + note->data.size > MAX_MPI_GATHER_BYTES) {
        abort_step(exchange, EXIT_FAILURE,
                   text_format("the ranks have more to tell each other at one barrier than the limit of %d MB",
                               MAX_MPI_GATHER_BYTES / MIB));
        return;
    }
    if (note->data.size) {
        memcpy(arraddnptr(gathering->data, note->data.size), note->data.data, note->data.size);
    }
    gathering->awaited -= gathering->parts[node] == PART_AWAITED;
    gathering->parts[node] = PART_GIVEN;
    if (gathering->awaited == 0) {
        conclude(exchange, gathering);
    }
}

static void pass_on(exchange_t *exchange, int64_t sender, note_t note) {
    if (is_node(exchange, note.node)) {
        AUTO_ARRAY int64_t *receiver = NULL;
        arrput(receiver, note.node);
        note.node = sender;
        post(exchange, &note, receiver);
    }
}

// Many programs end well without MPI_Finalize, and the ranks that are slower must be left to finish.
static void judge(exchange_t *exchange, int64_t rank) {
    const fate_t *fate = &exchange->fates[rank];
    if (exchange->is_mpi && fate->has_deserted && fate->has_exited && (fate->has_failed || !fate->has_joined)) {
        abort_step(exchange, 0,
                   text_format("MPI rank %" PRId64 " has %s, so the others would wait for it in vain", rank,
                               fate->has_joined ? "failed before MPI_Finalize" : "ended before MPI_Init"));
    }
}

static void note_fate(exchange_t *exchange, const note_t *note) {
    if (note->rank < 0 || note->rank >= exchange->task_count) {
        return;
    }
    exchange->fates[note->rank].has_joined |= note->kind == NOTE_JOINED;
    exchange->fates[note->rank].has_deserted |= note->kind == NOTE_DESERTED;
    judge(exchange, note->rank);
    if (note->kind == NOTE_JOINED && !exchange->is_mpi) {
        exchange->is_mpi = true;
        for (int64_t rank = 0; rank < exchange->task_count; rank++) {
            judge(exchange, rank);
        }
    }
}

void exchange_note_exit(exchange_t *exchange, int64_t rank, bool has_failed) {
    exchange->fates[rank].has_exited = true;
    exchange->fates[rank].has_failed = has_failed;
    judge(exchange, rank);
}

static void heed(exchange_t *exchange, int64_t node, const note_t *note) {
    switch (note->kind) {
    case NOTE_JOINED:
    case NOTE_DESERTED:
        note_fate(exchange, note);
        break;
    case NOTE_GATHER:
        gather(exchange, node, note);
        break;
    case NOTE_ASK:
    case NOTE_ANSWER:
        pass_on(exchange, node, *note);
        break;
    case NOTE_ABORT:
        abort_step(
            exchange, note->status,
            text_format("MPI rank %" PRId64 " aborts the step: %s", note->rank, text_or(note->text, "MPI_Abort")));
        break;
    case NOTE_OTHER:
        break;
    }
}

void exchange_hear(exchange_t *exchange, int64_t node, bytes_t data) {
    wire_reader_t *reader = &exchange->peers[node].reader;
    wire_reader_add(reader, data.data, data.size);
    AUTO_FREE char *error = NULL;
    AUTO_RECORD(note) note = {0};
    for (; wire_reader_take(reader, note_type(), &note, &error); note_clear(&note)) {
        heed(exchange, node, &note);
    }
    if (error) {
        wire_reader_clear(reader);
        abort_step(exchange, EXIT_FAILURE, text_format("cannot understand a node's MPI server: %s", error));
    }
}

const char *exchange_abort_cause(const exchange_t *exchange) {
    return exchange->abort_cause;
}

int64_t exchange_abort_status(const exchange_t *exchange) {
    return exchange->abort_status;
}
