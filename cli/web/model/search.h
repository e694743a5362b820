// What is typed in the dashboard's search box. A job must match every word.
//
//     lstm          is part of its id, name, user, account, partition, QOS, state or a node's name, in any letter case
//     user:ada      likewise, but it is the whole of that one field
#pragma once

#include "cli/web/model/mirror.h"

typedef struct search_word search_word_t;

typedef struct {
    search_word_t *words; // a growing array; an empty search matches every job
} search_t;

#define AUTO_SEARCH AUTO(search_clear) search_t

// Fails past MAX_WEB_SEARCH_WORDS.
bool search_parse(const char *text, search_t *search, char **error);
bool search_matches(const search_t *search, const mirrored_job_t *job);
void search_clear(search_t *search);
