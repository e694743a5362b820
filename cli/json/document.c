#include "cli/json/document.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistr.h>

#include "common/base/utf8.h"
#include "common/protocol/job_facts.h"
#include "common/version.h"

enum { INDENT = 2 };

// It escapes more than JSON asks for, so that the text is safe on a terminal.
static void write_string(FILE *stream, const char *text) {
    AUTO_FREE char *repaired = utf8_is_valid(text) ? NULL : utf8_repair(text);
    putc_unlocked('"', stream);
    for (const uint8_t *next = (const uint8_t *)(repaired ? repaired : text); *next;) {
        ucs4_t character = *next;
        int length = isascii(*next) ? 1 : u8_strmbtouc(&character, next);
        if (utf8_is_control(character)) {
            fprintf(stream, "\\u%04x", character);
        } else if (character == '"' || character == '\\') {
            fprintf(stream, "\\%c", *next);
        } else {
            fwrite_unlocked(next, 1, length, stream);
        }
        next += length;
    }
    putc_unlocked('"', stream);
}

static void begin_line(const document_t *document) {
    fprintf(document->stream, "\n%*s", (int)(INDENT * arrlen(document->closers)), "");
}

static void begin_member(document_t *document, const char *key) {
    if (document->has_members) {
        putc_unlocked(',', document->stream);
    }
    if (arrlen(document->closers)) {
        begin_line(document);
    }
    if (key) {
        write_string(document->stream, key);
        fputs(": ", document->stream);
    }
    document->has_members = true;
}

void document_literal(document_t *document, const char *key, const char *json) {
    begin_member(document, key);
    fputs(json, document->stream);
}

static void open_with(document_t *document, const char *key, const char *opener, char closer) {
    document_literal(document, key, opener);
    arrput(document->closers, closer);
    document->has_members = false;
}

void document_open_object(document_t *document, const char *key) {
    open_with(document, key, "{", '}');
}

void document_open_list(document_t *document, const char *key) {
    open_with(document, key, "[", ']');
}

void document_close(document_t *document) {
    char closer = arrpop(document->closers);
    if (document->has_members) {
        begin_line(document);
    }
    putc_unlocked(closer, document->stream);
    document->has_members = true;
}

void document_text(document_t *document, const char *key, const char *text) {
    begin_member(document, key);
    write_string(document->stream, text_or(text, ""));
}

void document_owned_text(document_t *document, const char *key, char *text) {
    document_text(document, key, text);
    free(text);
}

void document_texts(document_t *document, const char *key, char *const *texts) {
    document_open_list(document, key);
    EACH(text, texts) {
        document_text(document, NULL, *text);
    }
    document_close(document);
}

void document_number(document_t *document, const char *key, int64_t number) {
    begin_member(document, key);
    fprintf(document->stream, "%" PRId64, number);
}

void document_flag(document_t *document, const char *key, bool flag) {
    document_literal(document, key, flag ? "true" : "false");
}

void document_time(document_t *document, const char *key, int64_t time_ms) {
    document_number(document, key, time_ms / MS_PER_S);
}

void document_count_or_null(document_t *document, const char *key, int64_t count) {
    if (count > 0) {
        document_number(document, key, count);
    } else {
        document_literal(document, key, "null");
    }
}

void document_constants(document_t *document, const char *keys, const char *json) {
    AUTO_TEXTS char **split = text_split(keys, " ");
    EACH(key, split) {
        document_literal(document, *key, json);
    }
}

static void write_slurm_version(document_t *document) {
    static const char *const parts[] = {"major", "minor", "micro"};
    AUTO_TEXTS char **numbers = text_split(SLURM_VERSION, ".");
    document_open_object(document, "Slurm");
    document_open_object(document, "version");
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        document_number(document, parts[part], strtoll(numbers[part], NULL, 10));
    }
    document_close(document);
    document_text(document, "release", SLURM_VERSION);
    document_close(document);
}

document_t document_begin(FILE *stream, const char *plugin_type, const char *plugin_name, const char *rows) {
    document_t document = {.stream = stream};
    document_open_object(&document, NULL);
    document_open_object(&document, "meta");
    document_open_object(&document, "plugin");
    document_text(&document, "type", plugin_type);
    document_text(&document, "name", plugin_name);
    document_close(&document);
    write_slurm_version(&document);
    document_close(&document);
    document_literal(&document, "errors", "[]");
    document_open_list(&document, rows);
    return document;
}

document_t document_begin_live(FILE *stream, const char *rows) {
    return document_begin(stream, "openapi/v0.0.38", "Slurm OpenAPI v0.0.38", rows);
}

void document_end(document_t *document) {
    while (arrlen(document->closers)) {
        document_close(document);
    }
    arrfree(document->closers);
    putc_unlocked('\n', document->stream);
}
