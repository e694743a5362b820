// The keys of slurm.conf and of the files beside it, as table rows. Reading, defaults, warnings, `scontrol show config`
// and the manual's tables all come from these.
#pragma once

#include "common/base/text.h"

typedef enum {
    KEY_HONOURED,
    KEY_NOT_NEEDED,  // it sets up a part of Slurm that Jitney does without, and nothing is lost
    KEY_UNSUPPORTED, // something is lost, unless the value is the preset
} key_status_t;

typedef struct conf_key conf_key_t;
typedef struct value_type value_type_t;

typedef struct {
    const char *text;   // as written, less its quotes
    int64_t number;     // if its type has one
    const char *caveat; // set by a type that takes the text to mean something else than Slurm does
} conf_value_t;

// `member` is at the row's `offset` in whatever the line describes.
typedef void conf_store_t(void *member, const conf_value_t *value);

typedef struct {
    const char *title; // for the manual, and for "it belongs in ..."; NULL in a table of words
    const conf_key_t *keys;
    size_t key_count;
    bool is_line; // of a kind of line in slurm.conf, which starts with the first row's key
    bool is_open; // of words: Slurm skips one that it does not know, so that is no mistake here either
} key_table_t;

struct conf_key {
    const char *name;
    key_status_t status;
    const char *note;         // why it is not needed, or what is lost; optional if it is honoured
    const value_type_t *type; // NULL for any text
    const key_table_t *words; // the value is a list of WORD or WORD=VALUE, and these rows sort them instead of `status`
    conf_store_t *store;      // an unsupported key that has one is kept to be shown
    size_t offset;
    int64_t least;         // of a number
    int64_t most;          // likewise; 0 stands for what 32 bits hold
    int64_t bare;          // the number that a word stands for when it has no value
    const char *preset;    // in force where the file is silent, and always if the key is unsupported
    const char *unit;      // as scontrol shows it
    const char *yields_to; // a key that overrides this one, if both are given
    bool adds_up;          // when it is given several times, each counts, not just the last
};

#define KEY_TABLE(title_text, rows) \
    { .title = title_text, .keys = rows, .key_count = COUNT_OF(rows) }
#define LINE_TABLE(title_text, rows) \
    { .title = title_text, .keys = rows, .key_count = COUNT_OF(rows), .is_line = true }
#define EACH_KEY(key, table) \
    for (const conf_key_t *key = (table)->keys; key < (table)->keys + (table)->key_count; key++)

// Shorthands for rows.
#define HONOURED .status = KEY_HONOURED
#define NOT_NEEDED(why) .status = KEY_NOT_NEEDED, .note = why
#define UNSUPPORTED(loss) .status = KEY_UNSUPPORTED, .note = loss

extern const key_table_t cluster_keys, node_keys, down_node_keys, node_set_keys, partition_keys, front_end_keys,
    cgroup_keys, gres_keys, plugstack_keys;

// All of those, in that order, and then NULL.
extern const key_table_t *const conf_key_tables[];

// "honoured", "not needed here" or "not supported".
const char *key_status_name(key_status_t status);

// In any letter case. NULL if there is none.
const conf_key_t *key_find(const key_table_t *table, const char *name);

// The first of conf_key_tables that has such a key, or NULL.
const key_table_t *key_table_with(const char *name);

// The keys that a line of slurm.conf may hold, given the one that it starts with.
const key_table_t *key_table_of_line(const char *first_key);

// For a name that `table` lacks: "did you mean MaxTime?", or where a key of that name belongs.
char *key_advice(const key_table_t *table, const char *name);
