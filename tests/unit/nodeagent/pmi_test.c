#include <inttypes.h>
#include <string.h>

#include "common/limits.h"
#include "nodeagent/mpi/pmi/mapping.h"
#include "nodeagent/mpi/pmi/server.h"
#include "tests/unit/test.h"

static int64_t *digits_of(const char *text) {
    int64_t *numbers = NULL;
    for (; *text; text++) {
        arrput(numbers, *text - '0');
    }
    return numbers;
}

static const char *const mappings[][2] = {
    {"000", "(vector,(0,1,1))"},     {"001122", "(vector,(0,3,2))"},
    {"01201", "(vector,(0,3,1))"},   {"00012", "(vector,(0,1,3),(1,2,1))"},
    {"0011001", "(vector,(0,2,2))"}, {"1002", "(vector,(1,1,1),(0,1,2),(2,1,1))"},
};

TEST_EACH(mapping_is_the_shortest_that_repeats, COUNT_OF(mappings)) {
    AUTO_ARRAY int64_t *nodes = digits_of(mappings[_i][0]);
    assert_owned_text(pmi_mapping(nodes), mappings[_i][1]);
}

// The server of ranks 2 and 3 of four.
typedef struct {
    mpi_world_t world;
    pmi_server_t *server;
    char *heard; // "LOCAL RANK: ANSWER" or "KIND(RANK) TEXT"
    note_t last_note;
} bench_t;

static void on_answer(void *context, int64_t local_rank, const char *text) {
    text_append(&((bench_t *)context)->heard, "%" PRId64 ": %s", local_rank, text);
}

static void on_note(void *context, const note_t *note) {
    static const char *const names[] = {
        [NOTE_JOINED] = "joined", [NOTE_DESERTED] = "deserted", [NOTE_GATHER] = "gather", [NOTE_ABORT] = "abort"};
    bench_t *bench = context;
    text_append(&bench->heard, "%s(%" PRId64 ")%s ", names[note->kind], note->rank, text_or(note->text, ""));
    record_assign(note_type(), &bench->last_note, note);
}

static bench_t *bench_new(void) {
    bench_t *bench = NEW(bench_t);
    bench->world =
        (mpi_world_t){.name = text_copy("step"), .plan.task_nodes = digits_of("0011"), .ranks = digits_of("23")};
    bench->server = pmi_server_new(&bench->world, (pmi_effects_t){on_answer, on_note, bench});
    return bench;
}

static void bench_destroy(bench_t **bench) {
    pmi_server_destroy(&(*bench)->server);
    mpi_world_clear(&(*bench)->world);
    note_clear(&(*bench)->last_note);
    free((*bench)->heard);
    free(*bench);
}

#define AUTO_BENCH AUTO(bench_destroy) bench_t

// Returns all that comes of it.
static char *say(bench_t *bench, int64_t local_rank, const char *text) {
    mpi_handlers_t handlers = pmi_server_handlers(bench->server);
    handlers.hear_task(handlers.context, local_rank, (bytes_t){(char *)text, strlen(text)});
    return TAKE(bench->heard);
}

static char *say_framed(bench_t *bench, int64_t local_rank, const char *text) {
    AUTO_FREE char *frame = text_format("%6zu%s", strlen(text), text);
    return say(bench, local_rank, frame);
}

static void start_second_dialect(bench_t *bench, int64_t local_rank) {
    assert_owned_text(say(bench, local_rank, "cmd=init pmi_ver"), NULL);
    AUTO_FREE char *answer = say(bench, local_rank, "sion=2 pmi_subversion=0\n");
    assert_contains(answer, "cmd=response_to_init rc=0 pmi_version=2");
}

TEST(what_is_put_goes_to_srun_once_all_are_at_the_barrier) {
    AUTO_BENCH *bench = bench_new();
    assert_owned_text(say(bench, 0, "cmd=put kvsname=step key=a value=b c\ncmd=barrier_in\ncmd=get key=far\n"),
                      "0: cmd=put_result rc=0\njoined(2) ");
    assert_owned_text(say(bench, 1, "cmd=barrier_in\n"), "joined(3) gather(3) ");
    ck_assert(bytes_equal(bench->last_note.data, (bytes_t){"a\0b c", sizeof "a\0b c"}));
    mpi_handlers_t handlers = pmi_server_handlers(bench->server);
    handlers.heed(handlers.context, &(note_t){.kind = NOTE_GATHER, .data = {"far\0away", sizeof "far\0away"}});
    ck_assert_str_eq(bench->heard, "0: cmd=barrier_out rc=0\n0: cmd=get_result rc=0 msg=success value=away\n"
                                   "1: cmd=barrier_out rc=0\n");
}

TEST(missing_key_is_an_error_of_that_call_alone) {
    AUTO_BENCH *bench = bench_new();
    assert_owned_text(say(bench, 0, "cmd=get key=none\n"), "0: cmd=get_result rc=-1 msg=key_not_found\n");
}

TEST(node_attribute_is_awaited_and_keeps_its_semicolons) {
    AUTO_BENCH *bench = bench_new();
    start_second_dialect(bench, 0);
    start_second_dialect(bench, 1);
    assert_owned_text(say_framed(bench, 0, "cmd=info-getnodeattr;thrid=7;key=k;wait=TRUE;"), NULL);
    assert_owned_text(say_framed(bench, 1, "cmd=info-putnodeattr;key=k;value=a;;b=c;;;"),
                      "1: 35    cmd=info-putnodeattr-response;rc=0;"
                      "0: 69    cmd=info-getnodeattr-response;thrid=7;rc=0;found=TRUE;value=a;;b=c;;;");
}

TEST(only_a_task_that_has_not_finalized_deserts) {
    AUTO_BENCH *bench = bench_new();
    assert_owned_text(say(bench, 0, "cmd=finalize\n"), "0: cmd=finalize_ack rc=0\n");
    assert_owned_text(say(bench, 0, ""), NULL);
    assert_owned_text(say(bench, 1, ""), "deserted(3) ");
}

TEST(nonsense_aborts_the_step_with_the_cause) {
    AUTO_BENCH *bench = bench_new();
    assert_owned_text(say(bench, 0, "cmd=dance\n"), "abort(2)there is no PMI command 'dance' ");
    AUTO_FREE char *endless = text_format("%*s", MAX_PMI_COMMAND_BYTES + 1, "");
    AUTO_FREE char *too_long = say(bench, 0, endless);
    assert_contains(too_long, "longer than");
    start_second_dialect(bench, 1);
    assert_owned_text(say(bench, 1, "cmd=finalize;"), "abort(3)a PMI-2 command does not start with its length ");
}
