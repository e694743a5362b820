#include "cli/srun/plan.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "cli/job/context.h"
#include "cli/srun/terminal.h"
#include "common/host/file.h"
#include "common/host/program.h"

void plan_clear(plan_t *plan) {
    task_plan_clear(&plan->common);
    multi_prog_destroy(&plan->programs);
    EACH(task, plan->lines) {
        lines_clear(&task->output);
        lines_clear(&task->errors);
    }
    arrfree(plan->lines);
    for (ptrdiff_t index = 0; index < shlen(plan->files); index++) {
        close(plan->files[index].value);
    }
    shfree(plan->files);
}

// A file that all tasks share is srun's to open, so that their lines stay whole; and so is any with labels in it. The
// pattern is kept for those too.
static conduit_t conduit_of(const char *mode, int64_t task_count, bool needs_srun) {
    int64_t rank = 0;
    if (text_is_empty(mode) || strcasecmp(mode, "all") == 0 || text_equal(mode, "-")) {
        return (conduit_t){.kind = CONDUIT_ALL};
    }
    if (text_to_integer(mode, 0, task_count - 1, &rank)) {
        return (conduit_t){.kind = CONDUIT_ONE, .rank = rank};
    }
    if (text_equal(mode, "/dev/null")) {
        return (conduit_t){.kind = CONDUIT_NONE};
    }
    return (conduit_t){file_pattern_varies(mode) && !needs_srun ? CONDUIT_FILE : CONDUIT_ALL,
                       .pattern = text_copy(mode)};
}

static void choose_conduits(task_plan_t *plan, const srun_options_t *options, int64_t task_count) {
    const job_request_t *request = &options->job.request;
    plan->terminal = options->terminal;
    if (plan->terminal) {
        plan->input = plan->output = plan->errors = (conduit_t){.kind = CONDUIT_ONE};
        plan->window = terminal_window();
        return;
    }
    plan->input = conduit_of(request->input, task_count, false);
    plan->output = conduit_of(request->output, task_count, options->label);
    plan->errors = conduit_of(text_or(request->error_output, request->output), task_count, options->label);
}

// With the folders on the way to it, as for a batch job.
static int open_for_output(const char *path, int flags) {
    int file = open(path, flags, 0666);
    AUTO_FREE char *copy = text_copy(path);
    AUTO_FREE char *unmade = NULL;
    return file < 0 && errno == ENOENT && file_make_folders(dirname(copy), 0777, &unmade) ? open(path, flags, 0666)
                                                                                          : file;
}

static bool find_descriptor(plan_t *plan, const conduit_t *conduit, const pattern_facts_t *facts, int *descriptor,
                            char **error) {
    if (conduit->kind != CONDUIT_ALL || !conduit->pattern) {
        return true;
    }
    AUTO_FREE char *path = file_pattern_expand(conduit->pattern, facts);
    bool is_input = conduit == &plan->common.input;
    if (shgeti(plan->files, path) >= 0) {
        *descriptor = shget(plan->files, path);
        return *descriptor != plan->input || fail(error, "%s cannot be both the input and an output", path);
    }
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | (plan->common.append ? 0 : O_TRUNC);
    *descriptor = is_input ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY) : open_for_output(path, flags);
    if (*descriptor < 0) {
        return fail(error, "cannot open the %s file %s: %s", is_input ? "input" : "output", path, strerror(errno));
    }
    shput(plan->files, path, *descriptor);
    return true;
}

static bool connect_task(plan_t *plan, const srun_options_t *options, const pattern_facts_t *facts, char **error) {
    task_lines_t *task = &plan->lines[facts->rank];
    int width = snprintf(NULL, 0, "%td", arrlen(plan->lines) - 1);
    bool is_labelled = options->label && !options->terminal;
    bool is_eager = options->unbuffered || options->terminal || (arrlen(plan->lines) == 1 && !is_labelled);
    task->output = (lines_t){STDOUT_FILENO, is_labelled ? text_format("%*" PRId64 ": ", width, facts->rank) : NULL,
                             .is_eager = is_eager};
    task->errors = (lines_t){STDERR_FILENO, text_copy(task->output.label), .is_eager = is_eager};
    return find_descriptor(plan, &plan->common.output, facts, &task->output.descriptor, error) &&
           find_descriptor(plan, &plan->common.errors, facts, &task->errors.descriptor, error);
}

static bool connect_tasks(plan_t *plan, const srun_options_t *options, const step_t *step, char **error) {
    size_t task_count = step_task_count(step);
    memset(arraddnptr(plan->lines, task_count), 0, task_count * sizeof *plan->lines);
    sh_new_strdup(plan->files);
    program_raise_descriptor_limit();
    pattern_facts_t facts = plan->common.facts;
    conduit_kind_t input_kind = plan->common.input.kind;
    plan->input = input_kind == CONDUIT_ALL || input_kind == CONDUIT_ONE ? STDIN_FILENO : -1;
    if (!find_descriptor(plan, &plan->common.input, &facts, &plan->input, error)) {
        return false;
    }
    EACH(part, step->parts) {
        facts.node = part->share.node;
        facts.node_index = part - step->parts;
        EACH(rank, part->ranks) {
            facts.rank = *rank;
            if (!connect_task(plan, options, &facts, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool choose_programs(plan_t *plan, const srun_options_t *options, int64_t task_count, char **error) {
    if (!options->multi_prog) {
        arrput(plan->common.programs, (task_program_t){texts_copy(options->command)});
        return true;
    }
    plan->programs = multi_prog_read(options->command, error);
    return plan->programs && multi_prog_covers(plan->programs, task_count, error);
}

static mpi_plan_t plan_mpi(const step_grant_t *grant) {
    const step_t *step = &grant->step;
    const mpi_type_t *type = mpi_type_find(text_or(step->wishes.mpi, grant->settings.mpi_default));
    if (!type || !type->program || step->wishes.interactive) {
        return (mpi_plan_t){0};
    }
    mpi_plan_t plan = {.type = text_copy(type->name)};
    size_t task_count = step_task_count(step);
    arrsetlen(plan.task_nodes, task_count);
    assert(plan.task_nodes);
    EACH(part, step->parts) {
        arrput(plan.nodes, text_copy(part->share.node));
        EACH(rank, part->ranks) {
            plan.task_nodes[*rank] = part - step->parts;
        }
    }
    return plan;
}

bool plan_make(plan_t *plan, const srun_options_t *options, const step_grant_t *grant, char **error) {
    const step_t *step = &grant->step;
    const job_request_t *request = &options->job.request;
    AUTO_FREE char *own_folder = getcwd(NULL, 0);
    pattern_facts_t facts = {
        .work_dir = request->work_dir,
        .job_id = step->job_id,
        .array_job_id = step->array_job_id,
        .array_task = step->array_task,
        .restarts = step->attempt,
        .job_name = grant->job_name,
        .user = step->user,
        .step = step->number,
    };
    plan->common = (task_plan_t){
        .search_path = text_copy(getenv("PATH")),
        .needs_work_dir = !text_equal(request->work_dir, own_folder),
        .facts = pattern_facts_copy(&facts),
        .append = request->append ? request->append == PREFER_YES : grant->append,
        .unbuffered = options->unbuffered,
        .mpi = plan_mpi(grant),
        .task_prolog = text_copy(options->task_prolog),
        .task_epilog = text_copy(options->task_epilog),
    };
    choose_conduits(&plan->common, options, step_task_count(step));
    return choose_programs(plan, options, step_task_count(step), error) &&
           context_gather(&options->job, &plan->common.context, error) && connect_tasks(plan, options, step, error);
}

task_plan_t plan_for_node(const plan_t *plan, const step_part_t *part) {
    task_plan_t own = task_plan_copy(&plan->common);
    for (ptrdiff_t index = 0; plan->programs && index < arrlen(part->ranks); index++) {
        arrput(own.programs, (task_program_t){multi_prog_words(plan->programs, part->ranks[index])});
    }
    return own;
}
