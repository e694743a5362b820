#include "cli/scontrol/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool keyword_matches(keyword_t keyword, const char *word) {
    size_t length = strlen(word);
    return length >= keyword.shortest && strncasecmp(word, keyword.name, length) == 0;
}

const void *keyword_find(const void *rows, size_t row_count, size_t row_size, const char *word) {
    for (size_t index = 0; index < row_count; index++) {
        const void *row = (const char *)rows + index * row_size;
        if (keyword_matches(*(const keyword_t *)row, word)) {
            return row;
        }
    }
    return NULL;
}

assignment_t assignment_parse(const char *word) {
    assignment_t assignment = {.word = word};
    size_t key_length = strcspn(word, "=");
    if (word[key_length]) {
        assignment.value = word + key_length + 1;
        if (key_length && strchr("+-", word[key_length - 1])) {
            assignment.sign = word[--key_length];
        }
    }
    assignment.key = text_copy_part(word, key_length);
    return assignment;
}

assignment_t *assignments_parse(char *const *words) {
    assignment_t *assignments = NULL;
    EACH(word, words) {
        if (word == words + 1 && !assignments[0].value && !strchr(*word, '=')) {
            assignments[0].value = *word;
        } else {
            arrput(assignments, assignment_parse(*word));
        }
    }
    return assignments;
}

void assignments_free(assignment_t **assignments) {
    EACH(assignment, *assignments) {
        free(assignment->key);
    }
    arrfree(*assignments);
}

// Copies one word, less its quotes, and returns what follows it; NULL if a quote stays open.
static const char *copy_word(const char *line, char *word) {
    char quote = 0;
    for (; *line && (quote || !isspace((unsigned char)*line)); line++) {
        if (*line == quote) {
            quote = 0;
        } else if (!quote && (*line == '"' || *line == '\'')) {
            quote = *line;
        } else {
            *word++ = *line;
        }
    }
    *word = '\0';
    return quote ? NULL : line;
}

bool words_split(const char *line, char ***words, char **error) {
    AUTO_FREE char *word = memory_allocate(strlen(line) + 1);
    for (;;) {
        while (isspace((unsigned char)*line)) {
            line++;
        }
        if (!*line || *line == '#') {
            return true;
        }
        line = copy_word(line, word);
        if (!line) {
            return fail(error, "a quote is never closed");
        }
        arrput(*words, text_copy(word));
    }
}

char *words_read_line(const char *program) {
    printf("%s: ", program);
    fflush(stdout);
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    if (getline(&line, &capacity, stdin) < 0) {
        putchar('\n');
        return NULL;
    }
    line[strcspn(line, "\n")] = '\0';
    if (!isatty(STDIN_FILENO)) {
        AUTO_FREE char *printable = text_printable(line);
        puts(printable);
    }
    return TAKE(line);
}
