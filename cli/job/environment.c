#include "cli/job/environment.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/job/distribution.h"
#include "common/host/file.h"
#include "common/host/program.h"
#include "common/limits.h"

// Removes each NAME=VALUE for the name with which `entry` begins.
static void remove_variable(char ***environment, const char *entry) {
    size_t length = strcspn(entry, "=");
    for (ptrdiff_t index = arrlen(*environment) - 1; index >= 0; index--) {
        char *other = (*environment)[index];
        if (strncmp(other, entry, length) == 0 && other[length] == '=') {
            free(other);
            arrdel(*environment, index);
        }
    }
}

// Takes `entry`.
static void put_variable(char ***environment, char *entry) {
    remove_variable(environment, entry);
    arrput(*environment, entry);
}

// A comma between quotes does not end an item. The quotes stay in it, as they do with Slurm.
static char **split_items(const char *list) {
    char **items = NULL;
    for (const char *start = text_or(list, ""); *start; start += strspn(start, ",")) {
        const char *end = start;
        for (; *end && *end != ','; end++) {
            const char *closing = *end == '"' || *end == '\'' ? strchr(end + 1, *end) : NULL;
            end = closing ? closing : end;
        }
        arrput(items, text_copy_part(start, end - start));
        start = end;
    }
    return items;
}

static bool has_word(char *const *items, const char *word) {
    EACH(item, items) {
        if (strcasecmp(*item, word) == 0) {
            return true;
        }
    }
    return false;
}

static void inherit(bool everything, char ***environment) {
    for (char **entry = environ; *entry; entry++) {
        if ((everything || text_starts_with(*entry, "SLURM_")) && strchr(*entry, '=')) {
            arrput(*environment, text_copy(*entry));
        }
    }
}

static void add_items(char *const *items, char ***environment) {
    EACH(item, items) {
        if (strchr(*item, '=')) {
            put_variable(environment, text_copy(*item));
        } else if (getenv(*item)) {
            put_variable(environment, text_format("%s=%s", *item, getenv(*item)));
        }
    }
}

// In time that follows their number, unlike put_variable on each.
static void keep_last_of_each_name(char ***environment) {
    struct {
        char *key;
        ptrdiff_t value;
    } *places = NULL;
    sh_new_strdup(places);
    ptrdiff_t kept = 0;
    EACH(entry, *environment) {
        AUTO_FREE char *name = text_copy_part(*entry, strcspn(*entry, "="));
        if (shgeti(places, name) < 0) {
            shput(places, name, kept);
            (*environment)[kept++] = *entry;
        } else {
            ptrdiff_t place = shget(places, name);
            free((*environment)[place]);
            (*environment)[place] = *entry;
        }
    }
    arrsetlen(*environment, (size_t)kept);
    shfree(places);
}

// NAME=VALUE entries with a zero byte after each, from a file or from a descriptor above standard error.
static bool add_file(const char *name, char ***environment, char **error) {
    AUTO(bytes_free) bytes_t content = {0};
    int64_t descriptor = 0;
    if (!(text_to_integer(name, STDERR_FILENO + 1, INT32_MAX, &descriptor)
              ? file_read_descriptor((int)descriptor, name, MAX_REQUEST_BYTES, &content, error)
              : file_read(name, MAX_REQUEST_BYTES, &content, error))) {
        return fail(error, "Could not open user environment file %s", *error);
    }
    for (size_t at = 0; at < content.size; at += strlen(content.data + at) + 1) {
        const char *entry = content.data + at;
        if (strchr(entry, '=')) {
            arrput(*environment, text_copy(entry));
        } else if (entry[strspn(entry, "\n")]) {
            return fail(error, "%s: the entry at byte %zu is not NAME=VALUE", name, at);
        }
    }
    keep_last_of_each_name(environment);
    return true;
}

static char *count_or_null(int64_t count) {
    return count ? text_format("%" PRId64, count) : NULL;
}

static void add_option_variables(const job_options_t *options, job_context_t *context) {
    static const char *const open_modes[] = {[PREFER_YES] = "a", [PREFER_NO] = "t"};
    bool in_planes = text_starts_with(options->distribution, PLANE_PREFIX);
    bool exports_all = strcasecmp(text_or(options->export, "ALL"), "ALL") == 0;
    AUTO_FREE char *address = options->for_step ? program_host_address() : NULL;
    const struct {
        const char *name;
        char *value; // NULL if no option sets it
    } variables[] = {
        {"SLURM_SUBMIT_DIR", options->within_job && getenv("SLURM_SUBMIT_DIR") ? NULL : getcwd(NULL, 0)},
        {"SLURM_EXPORT_ENV", text_copy(exports_all ? NULL : options->export)},
        {"SLURM_GET_USER_ENV", count_or_null(context->login_environment)},
        {"SLURM_OPEN_MODE", text_copy(open_modes[options->request.append])},
        {"SLURM_DISTRIBUTION", text_copy(in_planes ? "plane" : options->distribution)},
        {"SLURM_DIST_PLANESIZE", text_copy(in_planes ? options->distribution + strlen(PLANE_PREFIX) : NULL)},
        {"SLURM_OVERCOMMIT", count_or_null(options->request.overcommit)},
        {"SLURM_HINT", text_copy(options->hint)},
        {"SLURM_THREADS_PER_CORE", count_or_null(options->request.threads_per_core)},
        {"SLURM_NTASKS_PER_CORE", count_or_null(options->request.tasks_per_core)},
        {"SLURM_NTASKS_PER_SOCKET", count_or_null(options->request.tasks_per_socket)},
        {"SLURM_NTASKS_PER_GPU", count_or_null(options->request.tasks_per_gpu)},
        {"SLURM_CPUS_PER_GPU", count_or_null(options->request.cpus_per_gpu)},
        {"SLURM_GPUS", text_copy(options->typed.gpus)},
        {"SLURM_GPUS_PER_NODE", text_copy(options->typed.gpus_per_node)},
        {"SLURM_GPUS_PER_SOCKET", text_copy(options->typed.gpus_per_socket)},
        {"SLURM_GPUS_PER_TASK", text_copy(options->typed.gpus_per_task)},
        {"SLURM_GPU_BIND", text_copy(options->gpu_bind)},
        {"SLURM_LAUNCH_NODE_IPADDR", text_copy(address)},
        {"SLURM_SRUN_COMM_HOST", text_copy(address)},
    };
    bool inside_job = getenv("SLURM_JOB_ID") && !options->within_job;
    for (size_t row = 0; row < COUNT_OF(variables); row++) {
        AUTO_FREE char *value = variables[row].value;
        if (value) {
            put_variable(&context->environment, text_format("%s=%s", variables[row].name, value));
        } else if (inside_job) { // it tells of the parent's options
            remove_variable(&context->environment, variables[row].name);
        }
    }
}

bool environment_gather(const job_options_t *options, job_context_t *context, char **error) {
    AUTO_TEXTS char **items = split_items(options->export);
    bool everything = options->export ? has_word(items, "ALL") : !options->export_file;
    context->login_environment =
        options->login_environment || (options->export && !options->for_step && !everything && !has_word(items, "NIL"));
    inherit(everything, &context->environment);
    if (options->export_file && !add_file(options->export_file, &context->environment, error)) {
        return false;
    }
    add_option_variables(options, context);
    add_items(items, &context->environment);
    return true;
}
