// The kinds of value that keys take, and the ways of keeping one.
#pragma once

#include "common/conf/keys.h"

struct value_type {
    // Checks `value->text` and fills in the rest. The error says what was expected.
    bool (*read)(const conf_key_t *key, conf_value_t *value, char **error);
    // As scontrol words it. NULL shows the text as written.
    char *(*show)(const conf_key_t *key, const conf_value_t *value);
};

extern const value_type_t as_flag, // YES or NO, and Slurm's other spellings of them
    as_bit,                        // the same, shown as 1 or 0
    as_number,                     // within the row's bounds; 2k is 2048, and UNLIMITED is the upper bound
    as_capped_number,              // the same, but one that is too large is cut down
    as_count,                      // of hardware, where 0 is taken as 1
    as_allowance,                  // a number or UNLIMITED, which is -1
    as_limit,                      // the same, for a record that cannot tell 0 from no limit
    as_megabytes,                  // a number, or UNLIMITED, which is 0
    as_duration,                   // in minutes, written as for sbatch --time
    as_time_limit,                 // the same, for a record that cannot tell 0 from no limit
    as_host_list;

conf_store_t store_flag,  // bool
    store_number,         // int64_t
    store_bits,           // int64_t, to whose bits the value's are added
    store_limit,          // int64_t, which is 0 for UNLIMITED
    store_choice,         // an enumeration
    store_text,           // char *
    store_one_more,       // a list of texts, which gains this one
    store_names,          // a list of texts, from a value with commas
    store_names_or_all,   // the same, and empty for ALL
    store_memory_per_cpu, // memory_rule_t
    store_memory_per_node;

// Reads `text` as a value of `key`.
bool value_read(const conf_key_t *key, const char *text, conf_value_t *value, char **error);
char *value_show(const conf_key_t *key, const conf_value_t *value);

// True if the value asks for no more than is in force anyway.
bool value_is_preset(const conf_key_t *key, const conf_value_t *value);
