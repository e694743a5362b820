#include "cli/job/step_names.h"

#include <string.h>

#include "cli/job/names.h"

bool named_step_parse(const char *text, named_step_t *name) {
    const char *dot = strchrnul(text, '.');
    AUTO(job_names_free) job_name_t *jobs = NULL;
    AUTO_FREE char *error = NULL;
    name->job = text_copy_part(text, dot - text);
    name->number = NO_STEP;
    return job_names_parse(name->job, &jobs, &error) && arrlen(jobs) == 1 &&
           (!*dot || step_number_parse(dot + 1, &name->number));
}

bool named_step_matches(const named_step_t *name, const step_t *step) {
    AUTO(job_names_free) job_name_t *jobs = NULL;
    AUTO_FREE char *error = NULL;
    AUTO_RECORD(array_part) array = {.job_id = step->array_job_id};
    array.tasks = step->array_job_id ? text_format("%jd", (intmax_t)step->array_task) : NULL;
    return (name->number == NO_STEP || name->number == step->number) && job_names_parse(name->job, &jobs, &error) &&
           job_name_matches(jobs, step->job_id, &array);
}
