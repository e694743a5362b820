// The words of scontrol's commands: keywords, which may be cut short and written in any letter case, and KEY=VALUE.
#pragma once

#include "common/base/text.h"

typedef struct {
    const char *name;
    size_t shortest; // how many of its letters must be typed
} keyword_t;

bool keyword_matches(keyword_t keyword, const char *word);

// The first row that `word` names, or NULL, in a table whose rows begin with a keyword_t.
#define FIND_KEYWORD(table, word) ((__typeof__(&*(table)))keyword_find(table, COUNT_OF(table), sizeof *(table), word))
const void *keyword_find(const void *rows, size_t row_count, size_t row_size, const char *word);

// A row of such a table for something of Slurm's that Jitney lacks, and refuses by name.
#define NOT_BUILT(name, shortest)     \
    {                                 \
        .keyword = { name, shortest } \
    }

typedef struct {
    const char *word;  // as typed
    char *key;         // all of the word, if it has no '='
    char sign;         // the + or - of += or -=, else 0
    const char *value; // NULL if the word has no '='
} assignment_t;

// The caller frees the key.
assignment_t assignment_parse(const char *word);

#define AUTO_ASSIGNMENTS AUTO(assignments_free) assignment_t

// A growing array, which borrows from `words`. A first word without '=' takes a second such word as its value, so that
// `job 7` means `job=7`.
assignment_t *assignments_parse(char *const *words);
void assignments_free(assignment_t **assignments);

// Appends the words of a typed line to a list of texts. Quotes keep blanks in a word; a word that starts with # ends
// the line.
bool words_split(const char *line, char ***words, char **error);

// Prompts for a line; NULL at the end of the input. Where no terminal echoes the line, this does, as Slurm's commands
// do.
char *words_read_line(const char *program);
