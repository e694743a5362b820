#include "controller/state/file_pattern.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/protocol/job_facts.h"

enum { WIDEST_PADDING = 10 };
static const int64_t NO_TASK = 4294967294; // what Slurm puts for %a outside an array

static bool number_for(const job_t *job, char letter, int64_t *number) {
    switch (letter) {
    case 'A':
        *number = job_family_id(job);
        return true;
    case 'a':
        *number = job->array.job_id ? job_first_task(job) : NO_TASK;
        return !strpbrk(text_or(job->array.tasks, ""), ",-");
    case 'b':
        *number = job_first_task(job) % 10;
        return job->array.job_id && !strpbrk(job->array.tasks, ",-");
    case 'j':
    case 'J':
        *number = job->id;
        return true;
    case 'r':
        *number = job->restarts;
        return true;
    default:
        *number = 0;
        return letter == 'n' || letter == 't';
    }
}

static const char *text_for(const job_t *job, char letter) {
    switch (letter) {
    case '%':
        return "%";
    case 'N':
        return job->shares ? job->shares[0].node : NULL;
    case 's':
        return "batch";
    case 'u':
        return text_or(job->user, "nobody");
    case 'x':
        return text_or(job->request.name, "");
    default:
        return NULL;
    }
}

// Writes what the text at `percent` stands for, and returns what follows it.
static const char *write_pattern(FILE *path, const job_t *job, const char *percent) {
    const char *letter = percent + 1 + strspn(percent + 1, "0123456789");
    int width = (int)MIN(strtoul(percent + 1, NULL, 10), WIDEST_PADDING);
    int64_t number = 0;
    const char *text = text_for(job, *letter);
    if (text) {
        fputs(text, path);
    } else if (number_for(job, *letter, &number)) {
        fprintf(path, "%0*" PRId64, width, number);
    } else {
        fputc('%', path);
        return percent + 1;
    }
    return letter + 1;
}

static char *expand(const job_t *job, const char *pattern) {
    if (strcasecmp(pattern, "none") == 0) {
        return text_copy("/dev/null");
    }
    char *text = NULL;
    size_t size = 0;
    FILE *path = memory_check(open_memstream(&text, &size));
    if (pattern[0] != '/') {
        fprintf(path, "%s/", text_equal(job->request.work_dir, "/") ? "" : job->request.work_dir);
    }
    bool literal = strchr(pattern, '\\'); // as in Slurm, a backslash anywhere turns the patterns off
    for (const char *next = pattern; *next;) {
        if (*next == '%' && !literal) {
            next = write_pattern(path, job, next);
        } else {
            next += *next == '\\' && next[1];
            fputc(*next++, path);
        }
    }
    fclose(path);
    return text;
}

char *job_input_path(const job_t *job) {
    return expand(job, text_or(job->request.input, "/dev/null"));
}

char *job_output_path(const job_t *job) {
    return expand(job, text_or(job->request.output, job->array.job_id ? "slurm-%A_%a.out" : "slurm-%j.out"));
}

char *job_error_path(const job_t *job) {
    return text_is_empty(job->request.error_output) ? job_output_path(job) : expand(job, job->request.error_output);
}
