#include "tests/fuzz/script.h"

#include <string.h>

#include "common/protocol/agent.h"
#include "common/protocol/lease.h"
#include "common/protocol/link.h"
#include "common/protocol/referral.h"
#include "common/protocol/task_io.h"
#include "common/protocol/verbs.h"

#define REQUEST_ROW(name, verb, request, ...) {verb, MESSAGE_REQUEST, request##_type},

// clang-format off
const message_row_t message_rows[] = {
    VERBS(REQUEST_ROW)
    REFERRED_VERBS(REQUEST_ROW)
    {VERB_JOIN, MESSAGE_REQUEST, join_request_type},
    {VERB_HELLO, MESSAGE_NOTICE, hello_type},
    {VERB_LINK_BEAT, MESSAGE_NOTICE, link_beat_type},
    {VERB_LEASE_CHECK, MESSAGE_NOTICE, lease_check_type},
    {VERB_NODE_REGISTER, MESSAGE_NOTICE, registration_type},
    {VERB_NODE_REPORT, MESSAGE_NOTICE, report_type},
    {VERB_NODE_ORDER, MESSAGE_NOTICE, order_type},
    {"referral", MESSAGE_NOTICE, referral_type},
    {"parcel", MESSAGE_STREAM, parcel_type},
};
// clang-format on
const size_t message_row_count = COUNT_OF(message_rows);

static const message_row_t *row_of(const char *verb) {
    static const message_row_t unknown = {.body = nothing_type};
    for (size_t row = 0; row < message_row_count; row++) {
        if (text_equal(message_rows[row].verb, verb)) {
            return &message_rows[row];
        }
    }
    return &unknown;
}

static void set_value(const field_t *field, void *value, const char *text) {
    switch (field->kind) {
    case FIELD_BOOL:
        *(bool *)value = text[0] != '0';
        break;
    case FIELD_INT:
        *(int64_t *)value = strtoll(text, NULL, 10);
        break;
    case FIELD_ENUM:
        *(int *)value = MAX(0, enumeration_find(field->enumeration(), text, strlen(text)));
        break;
    case FIELD_TEXT:
        text_set(value, text);
        break;
    case FIELD_BYTES:
        bytes_free(value);
        *(bytes_t *)value = bytes_copy(text, strlen(text));
        break;
    case FIELD_RECORD:
        break;
    }
}

static void assign(const record_type_t *type, void *record, const char *word) {
    size_t length = strcspn(word, ".=");
    const field_t *field = record_find_field(type, word, length);
    if (field && word[length] == '=') {
        set_value(field, field_add_value(field, record), word + length + 1);
    } else if (field && word[length] == '.' && field->kind == FIELD_RECORD) {
        size_t count = field_count(field, record);
        assign(field->record(), count ? field_value(field, record, count - 1) : field_add_value(field, record),
               word + length + 1);
    }
}

// From those of `words` that begin with `mark`.
static bytes_t compose(const record_type_t *type, void *record, char *const *words, const char *mark) {
    size_t skipped = strlen(mark);
    EACH(word, words) {
        if (text_starts_with(*word, mark)) {
            assign(type, record, *word + skipped);
        }
    }
    bytes_t packed = record_pack(type, record);
    EACH(word, words) {
        if (text_starts_with(*word, mark) && (*word)[skipped] == '!') {
            char *rest = NULL;
            size_t offset = strtoul(*word + skipped + 1, &rest, 10) % packed.size;
            packed.data[offset] = (char)strtoul(rest + (*rest == '='), NULL, 10);
        }
    }
    return packed;
}

message_script_t script_compile(const char *text) {
    message_script_t script = {0};
    AUTO_TEXTS char **lines = text_split(text, "\n");
    EACH(source, lines) {
        AUTO_TEXTS char **words = text_split(*source, " ");
        if (arrlen(words) < 2) {
            continue;
        }
        const message_row_t *row = row_of(words[1]);
        script_line_t line = {text_copy(words[0]), .envelope = {row->kind, text_copy(words[1])}};
        line.envelope.time_left_ms = 10000;
        AUTO_FREE void *body = memory_allocate(row->body()->size);
        line.body = compose(row->body(), body, words, "");
        line.packed_envelope = compose(envelope_type(), &line.envelope, words, "@");
        record_clear(row->body(), body);
        arrput(script.lines, line);
    }
    return script;
}

#define ANY_OF(dice, fixed_array) (fixed_array)[roll(dice, 0, COUNT_OF(fixed_array) - 1)]

static const char *any_value(const field_t *field, const record_type_t *type, dice_t *dice) {
    static const char *const small[] = {"0", "1", "1", "2", "2", "3", "4", "5", "8", "60", "1000", "-1"};
    static const char *const large[] = {"-2",
                                        "65533",
                                        "16777216",
                                        "2147483647",
                                        "-2147483648",
                                        "4294967296",
                                        "1800000090000",
                                        "1099511627776",
                                        "253402300799000",
                                        "9223372036854775807",
                                        "-9223372036854775808"};
    static const char *const texts[] = {"",       "1",         "2",    "2_1",         "2_[1-3]", "n1",
                                        "n[1-3]", "ALL",       "main", "main,urgent", "root",    "daemon",
                                        "normal", "lab",       "r",    "gpu:1",       "gpu:a:2", "tool:2",
                                        "[a|b]",  "afterok:1", "cpu",  "mem",         "/%j%x"};
    if (field->kind == FIELD_ENUM) {
        return field->enumeration()->names[roll(dice, 0, (int64_t)field->enumeration()->count - 1)];
    }
    if (field->kind == FIELD_INT || field->kind == FIELD_BOOL) {
        return one_in(dice, 3) ? ANY_OF(dice, large) : ANY_OF(dice, small);
    }
    if (text_equal(field->name, "fields")) { // it names those of the record beside it
        const field_t *values = record_find_field(type, "values", strlen("values"));
        const record_type_t *named = values && !one_in(dice, 8) ? values->record() : type;
        return named->fields[roll(dice, 0, (int64_t)named->field_count - 1)].name;
    }
    return ANY_OF(dice, texts);
}

// Of a few fields, a record is preferred, since it stands for many.
static void append_assignment(char **line, const record_type_t *type, dice_t *dice) {
    const field_t *field = NULL;
    for (int tries = 0; tries < 3 && (!field || field->kind != FIELD_RECORD); tries++) {
        field = &type->fields[roll(dice, 0, (int64_t)type->field_count - 1)];
    }
    if (field->kind == FIELD_RECORD && !one_in(dice, 10)) {
        text_append(line, "%s.", field->name);
        append_assignment(line, field->record(), dice);
    } else {
        text_append(line, "%s=%s", field->name, any_value(field, type, dice));
    }
}

static void append_word(char **line, const char *verb, dice_t *dice) {
    bool is_for_envelope = one_in(dice, 6);
    text_append(line, is_for_envelope ? " @" : " ");
    if (one_in(dice, 12)) {
        text_append(line, "!%d=%d", (int)roll(dice, 0, 200), (int)roll(dice, 0, UINT8_MAX));
    } else {
        append_assignment(line, is_for_envelope ? envelope_type() : row_of(verb)->body(), dice);
    }
}

char *script_mutate(const char *text, dice_t *dice) {
    AUTO_TEXTS char **lines = text_split(text, "\n");
    ptrdiff_t chosen = roll(dice, 0, arrlen(lines) - 1);
    AUTO_TEXTS char **words = lines ? text_split(lines[chosen], " ") : NULL;
    if (arrlen(words) < 2) {
        return text_copy("root job.list");
    }
    ptrdiff_t place = roll(dice, 0, arrlen(lines));
    switch (roll(dice, 0, 9)) {
    case 0: {
        const char *verb = message_rows[roll(dice, 0, (int64_t)message_row_count - 1)].verb;
        arrins(lines, place, text_format("%s %s", words[0], verb));
        append_word(&lines[place], verb, dice);
        break;
    }
    case 1:
        arrins(lines, place, texts_join(words, " "));
        break;
    case 2:
        text_set(&lines[chosen], "");
        break;
    case 3:
        words[roll(dice, arrlen(words) > 2 ? 2 : 1, arrlen(words) - 1)][0] = '\0';
        free(lines[chosen]);
        lines[chosen] = texts_join(words, " ");
        break;
    default:
        append_word(&lines[chosen], words[1], dice);
    }
    return texts_join(lines, "\n");
}
