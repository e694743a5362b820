// What a Slurm command prints under --json: {"meta": ..., "errors": [], "jobs": [...]}. It is written as it goes, so a
// long listing costs no memory, and without Jansson, which every sbatch would otherwise have to load.
#pragma once

#include <stdio.h>

#include "common/base/text.h"

typedef struct {
    FILE *stream;
    char *closers; // a growing array: the bracket that ends each open object or list
    bool has_members;
} document_t;

// Writes all up to the opening of the list named `rows`. The plugin is Slurm's word for the layout.
document_t document_begin(FILE *stream, const char *plugin_type, const char *plugin_name, const char *rows);
// The same with the plugin of squeue and sinfo.
document_t document_begin_live(FILE *stream, const char *rows);
// Closes all that is open.
void document_end(document_t *document);

// `key` is NULL for an element of a list.
void document_open_object(document_t *document, const char *key);
void document_open_list(document_t *document, const char *key);
void document_close(document_t *document);

// NULL is "", and what is not UTF-8 becomes U+FFFD.
void document_text(document_t *document, const char *key, const char *text);
// The same, and frees `text`.
void document_owned_text(document_t *document, const char *key, char *text);
void document_texts(document_t *document, const char *key, char *const *texts);
void document_number(document_t *document, const char *key, int64_t number);
void document_flag(document_t *document, const char *key, bool flag);
// In seconds.
void document_time(document_t *document, const char *key, int64_t time_ms);
// null unless it is above 0.
void document_count_or_null(document_t *document, const char *key, int64_t count);

// `json` is written as it stands: "null", "[]".
void document_literal(document_t *document, const char *key, const char *json);
// The same for each of several keys, with blanks between: for what Slurm has and Jitney has not.
void document_constants(document_t *document, const char *keys, const char *json);
