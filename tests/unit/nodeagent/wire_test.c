#include "nodeagent/wire.h"

#include "tests/unit/test.h"

static bytes_t notice_frame(char *text) {
    return wire_frame(instruction_type(), &(instruction_t){.kind = ORDER_NOTIFY, .text = text});
}

static char *take_text(wire_reader_t *reader, char **error) {
    AUTO_RECORD(instruction) instruction = {0};
    return wire_reader_take(reader, instruction_type(), &instruction, error) ? TAKE(instruction.text) : NULL;
}

TEST(frame_is_taken_only_when_its_last_byte_has_come) {
    AUTO(bytes_free) bytes_t frame = notice_frame("whole");
    AUTO(wire_reader_clear) wire_reader_t reader = {0};
    AUTO_FREE char *error = NULL;
    for (size_t index = 0; index < frame.size; index++) {
        assert_owned_text(take_text(&reader, &error), NULL);
        wire_reader_add(&reader, &frame.data[index], 1);
    }
    assert_owned_text(take_text(&reader, &error), "whole");
    ck_assert_ptr_null(error);
}

TEST(frames_that_come_together_are_taken_in_order) {
    AUTO(bytes_free) bytes_t first = notice_frame("first");
    AUTO(bytes_free) bytes_t second = notice_frame("second");
    AUTO(wire_reader_clear) wire_reader_t reader = {0};
    AUTO_FREE char *error = NULL;
    wire_reader_add(&reader, first.data, first.size);
    wire_reader_add(&reader, second.data, second.size);
    assert_owned_text(take_text(&reader, &error), "first");
    assert_owned_text(take_text(&reader, &error), "second");
    assert_owned_text(take_text(&reader, &error), NULL);
}

static const struct {
    uint32_t words[3];
    const char *error;
} bad_frames[] = {
    {{2, 1}, "version 2"},
    {{1, UINT32_MAX}, "larger than the limit"},
    {{1, 4, 0xc1c1c1c1}, "instruction"},
};

TEST_EACH(frame_that_cannot_be_understood_is_an_error, COUNT_OF(bad_frames)) {
    AUTO(wire_reader_clear) wire_reader_t reader = {0};
    AUTO_FREE char *error = NULL;
    wire_reader_add(&reader, (const char *)bad_frames[_i].words, sizeof bad_frames[_i].words);
    assert_owned_text(take_text(&reader, &error), NULL);
    assert_contains(error, bad_frames[_i].error);
}
