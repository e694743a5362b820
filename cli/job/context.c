#include "cli/job/context.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "cli/job/environment.h"
#include "common/host/file.h"
#include "common/host/resource_limits.h"
#include "common/limits.h"

// Adds the limit of this name, or all of them. False if there is none.
static bool add_limits(const char *name, resource_limit_t **limits) {
    bool known = strcasecmp(name, "NONE") == 0;
    for (size_t row = 0; row < RESOURCE_COUNT; row++) {
        struct rlimit limit;
        if ((strcasecmp(name, "ALL") == 0 || strcasecmp(name, resource_names[row].name) == 0) &&
            getrlimit(resource_names[row].resource, &limit) == 0) {
            int64_t soft = limit.rlim_cur > INT64_MAX ? UNLIMITED : (int64_t)limit.rlim_cur;
            arrput(*limits, ((resource_limit_t){.name = text_copy(resource_names[row].name), .soft = soft}));
            known = true;
        }
    }
    return known;
}

static bool gather_limits(const char *propagate, job_context_t *context, char **error) {
    context->limits_named = propagate != NULL;
    AUTO_TEXTS char **names = text_split(text_or(propagate, "ALL"), ", \t");
    EACH(name, names) {
        if (!add_limits(*name, &context->limits)) {
            return fail(error, "--propagate=%s is not valid. Bad rlimit name: %s", propagate, *name);
        }
    }
    return true;
}

static bool gather_umask(const char *octal, job_context_t *context, char **error) {
    if (text_is_empty(octal)) {
        context->umask = umask(0);
        umask((mode_t)context->umask);
        return true;
    }
    char *end = NULL;
    context->umask = strtol(octal, &end, 8);
    return (!*end && context->umask >= 0 && context->umask <= ACCESSPERMS) ||
           fail(error, "'%s' is not a umask; write it in octal, as 027", octal);
}

// As it was typed, before getopt put the words in another order.
static char *read_command_line(void) {
    AUTO(bytes_free) bytes_t words = {0};
    AUTO_FREE char *error = NULL;
    char *line = NULL;
    file_read("/proc/self/cmdline", MAX_REQUEST_BYTES, &words, &error);
    for (size_t at = 0; at < MIN(words.size, MAX_COMMAND_LINE_BYTES); at += strlen(words.data + at) + 1) {
        text_append(&line, "%s%.*s", at ? " " : "", MAX_COMMAND_LINE_BYTES, words.data + at);
    }
    return line;
}

bool context_gather(const job_options_t *options, job_context_t *context, char **error) {
    context->command_line = read_command_line();
    return environment_gather(options, context, error) && gather_limits(options->propagate, context, error) &&
           gather_umask(text_or(options->umask, getenv("SLURM_UMASK")), context, error);
}
