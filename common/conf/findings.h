// What reading a configuration found out about it, beyond its content.
#pragma once

#include "common/conf/keys.h"

// Where something is written.
typedef struct {
    const char *file;
    int64_t line;  // from 1; 0 for the file as a whole
    int64_t order; // among all that was read, through every Include
} place_t;

typedef enum {
    FINDING_KEY,     // a key, or a word of its value, has been sorted
    FINDING_REMARK,  // something was overridden or put right
    FINDING_MISTAKE, // the configuration cannot be used
} finding_kind_t;

typedef struct {
    finding_kind_t kind;
    key_status_t status; // of a key
    char *place;         // "FILE:LINE", where it was first found
    char *name;          // of a key: "KillWait", "SchedulerParameters=bf_window"
    char *text;          // the key's note, which may be NULL; or the whole remark or mistake
    int64_t repeats;     // how often the same was found again
    int64_t order;       // its place's
    int64_t serial;      // in which order those of one line were found
} finding_t;

// Zeroed, it is empty. All its text is safe to print.
typedef struct {
    finding_t *all;                     // a growing array
    struct finding_position *positions; // of keys and remarks, by what they say, until they are sorted
    int64_t mistake_count;              // only the first MAX_CONF_MISTAKES are kept
} findings_t;

#define AUTO_FINDINGS AUTO(findings_clear) findings_t

void findings_clear(findings_t *findings);

void findings_add_key(findings_t *findings, place_t place, const char *name, key_status_t status, const char *note);
void findings_add_remark(findings_t *findings, place_t place, const char *format, ...) PRINTF_LIKE(3);
void findings_add_mistake(findings_t *findings, place_t place, const char *format, ...) PRINTF_LIKE(3);

// Into the order in which things are written. No more may be added afterwards.
void findings_sort(findings_t *findings);

// True for a remark, and for a key that is not supported.
bool finding_is_warning(const finding_t *finding);
// Without its place: "Gres is not supported: GPUs ... are not handed out (and 3 more like it)".
char *finding_describe(const finding_t *finding);
