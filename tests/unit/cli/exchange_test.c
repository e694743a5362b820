#include "cli/srun/exchange.h"

#include <string.h>

#include "common/host/wire_stream.h"
#include "common/protocol/task_io.h"
#include "tests/unit/test.h"

#define AUTO_EXCHANGE AUTO(exchange_destroy) exchange_t

// A byte at a time, as a stream may bring it.
static void say(exchange_t *exchange, int64_t node, note_t note) {
    AUTO(bytes_free) bytes_t frame = wire_frame(note_type(), &note);
    for (size_t at = 0; at < frame.size; at++) {
        exchange_hear(exchange, node, (bytes_t){frame.data + at, 1});
    }
}

static void give(exchange_t *exchange, int64_t node, char *key, int64_t *nodes, char *text) {
    say(exchange, node, (note_t){.kind = NOTE_GATHER, .key = key, .nodes = nodes, .data = {text, strlen(text)}});
}

// The data of the notes that wait for a node, each followed by a full stop.
static char *mail_for(exchange_t *exchange, int64_t node) {
    AUTO(wire_reader_clear) wire_reader_t reader = {0};
    for (bytes_t piece; exchange_take(exchange, node, &piece); bytes_free(&piece)) {
        ck_assert_uint_le(piece.size, TASK_IO_PIECE_BYTES);
        wire_reader_add(&reader, piece.data, piece.size);
    }
    char *text = text_copy("");
    AUTO_FREE char *error = NULL;
    for (note_t note = {0}; wire_reader_take(&reader, note_type(), &note, &error); note_clear(&note)) {
        text_append(&text, "%s.", note.data.data);
    }
    return text;
}

TEST(gathering_waits_for_its_nodes_and_for_no_others) {
    AUTO_EXCHANGE *exchange = exchange_new(3, 3);
    AUTO_ARRAY int64_t *pair = NULL;
    arrput(pair, 0);
    arrput(pair, 2);
    give(exchange, 0, "all", NULL, "a");
    give(exchange, 0, "all", NULL, "next");
    give(exchange, 0, "pair", pair, "x");
    give(exchange, 1, "all", NULL, "b");
    give(exchange, 2, "pair", pair, "y");
    assert_owned_text(mail_for(exchange, 1), "");
    give(exchange, 2, "all", NULL, "c");
    assert_owned_text(mail_for(exchange, 0), "xy.abc.");
    assert_owned_text(mail_for(exchange, 1), "abc.");
}

TEST(long_note_goes_in_pieces) {
    AUTO_EXCHANGE *exchange = exchange_new(2, 2);
    AUTO_FREE char *text = text_format("%*s", 3 * TASK_IO_PIECE_BYTES, "end");
    note_t note = {.kind = NOTE_ASK, .node = 1, .data = {text, strlen(text)}};
    AUTO(bytes_free) bytes_t frame = wire_frame(note_type(), &note);
    exchange_hear(exchange, 0, frame);
    AUTO_FREE char *mail = mail_for(exchange, 1);
    ck_assert(text_starts_with(mail, text));
}

// J: rank 1 joins. O: rank 0 does. D: rank 1 deserts. X and F: it exits, well or not.
static const struct {
    const char *events;
    const char *cause;
} fates[] = {
    {"OJDF", "failed before MPI_Finalize"},
    {"FJD", "failed before MPI_Finalize"},
    {"DXO", "ended before MPI_Init"},
    {"OJDX", NULL},
    {"OJF", NULL},
    {"DF", NULL},
    {"OD", NULL},
};

TEST_EACH(step_is_aborted_only_when_ranks_would_wait_in_vain, COUNT_OF(fates)) {
    AUTO_EXCHANGE *exchange = exchange_new(1, 2);
    for (const char *event = fates[_i].events; *event; event++) {
        if (strchr("XF", *event)) {
            exchange_note_exit(exchange, 1, *event == 'F');
        } else {
            say(exchange, 0, (note_t){.kind = *event == 'D' ? NOTE_DESERTED : NOTE_JOINED, .rank = *event != 'O'});
        }
    }
    if (fates[_i].cause) {
        assert_contains(exchange_abort_cause(exchange), fates[_i].cause);
    } else {
        ck_assert_ptr_null(exchange_abort_cause(exchange));
    }
}

TEST(notes_about_no_node_or_rank_are_dropped) {
    AUTO_EXCHANGE *exchange = exchange_new(1, 1);
    say(exchange, 0, (note_t){.kind = NOTE_ASK, .node = 1});
    say(exchange, 0, (note_t){.kind = NOTE_DESERTED, .rank = -1});
    assert_owned_text(mail_for(exchange, 0), "");
    ck_assert_ptr_null(exchange_abort_cause(exchange));
}
