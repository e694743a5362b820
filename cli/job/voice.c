#include "cli/job/voice.h"

#include <inttypes.h>

#include "common/command/complain.h"
#include "common/host/clock.h"
#include "common/notation/timestamp.h"

enum { EXIT_MISUSED = 255 };

int voice_failure_status(void) {
    int64_t status = EXIT_FAILURE;
    text_to_integer(getenv("SLURM_EXIT_ERROR"), 1, UINT8_MAX, &status);
    return (int)status;
}

int voice_failure(const char *program, const char *error) {
    AUTO_TEXTS char **lines = text_split(error, "\n");
    EACH(line, lines) {
        AUTO_FREE char *printable = text_printable(*line);
        complain(program, "%s", printable);
    }
    return voice_failure_status();
}

int voice_option_failure(const char *program, const job_options_t *options, const char *error) {
    int status = voice_failure(program, error);
    return !error || options->misused ? EXIT_MISUSED : status;
}

static void describe_request(const char *program, const job_request_t *request) {
    EACH_FIELD(field, job_request_type()) {
        for (size_t index = 0; !field_is_empty(field, request) && index < field_count(field, request); index++) {
            const void *value = field_value(field, request, index);
            AUTO_FREE char *text = field->kind == FIELD_TEXT  ? text_printable(*(char *const *)value)
                                   : field->kind == FIELD_INT ? text_format("%" PRId64, *(const int64_t *)value)
                                   : field->kind == FIELD_ENUM
                                       ? text_copy(field->enumeration()->names[*(const int *)value])
                                       : text_copy("set");
            fprintf(stderr, "%s: %-20s: %s\n", program, field->name, text);
        }
    }
}

void voice_review(const char *program, const job_options_t *options, const job_request_t *request) {
    EACH(warning, options->warnings) {
        AUTO_FREE char *printable = text_printable(*warning);
        if (!options->quiet) {
            fprintf(stderr, "%s: Warning: %s\n", program, printable);
        }
    }
    if (options->verbose) {
        describe_request(program, request);
    }
}

void voice_forecast(const char *program, const submit_reply_t *reply) {
    AUTO_FREE char *start = timestamp_format(reply->start_time_ms, getenv("SLURM_TIME_FORMAT"), clock_wall_ms());
    fprintf(stderr, "%s: Job %" PRId64 " to start at %s using %" PRId64 " processors on nodes %s in partition %s\n",
            program, reply->job_id, start, reply->cpu_count, text_or(reply->node_list, "(null)"),
            text_or(reply->partition, "(null)"));
}
