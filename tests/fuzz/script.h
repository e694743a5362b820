// Messages written as text, so that seeds can be read, and most of what is made from them gets past the unpacker.
// A script has a line for each message:
//
//     WHO VERB WORD...          user job.submit request.tasks=4 array=1-3
//
//     PATH=VALUE     sets a field of the body, or adds to a list. In a list of records it goes to the last one
//     PATH=          for a list of records: begins another
//     !OFFSET=BYTE   damages the packed body
//     @WORD          does either to the envelope
//
// A target says what WHO may be. Whatever makes no sense is passed over.
#pragma once

#include "common/bus/message.h"
#include "tests/unit/controller/dice.h"

#define SCRIPT_LINE_FIELDS(F)               \
    F(TEXT, who, "The first word")          \
    F(RECORD(envelope), envelope, "Whole")  \
    F(BYTES, packed_envelope, "As damaged") \
    F(BYTES, body, "Likewise")
RECORD_TYPE(script_line, SCRIPT_LINE_FIELDS);

#define SCRIPT_FIELDS(F) F(RECORDS(script_line), lines, "In order")
RECORD_TYPE(message_script, SCRIPT_FIELDS);

message_script_t script_compile(const char *text);

// With a word, or a line, more or fewer.
char *script_mutate(const char *text, dice_t *dice);

// Each verb, notice and record that a peer can send.
typedef struct {
    const char *verb;
    message_kind_t kind;
    const record_type_t *(*body)(void);
} message_row_t;

extern const message_row_t message_rows[];
extern const size_t message_row_count;
