#include "cli/scancel/targets.h"

#include <string.h>

#include "common/notation/index_set.h"
#include "common/protocol/step.h"

static bool is_number(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

static bool names_tasks(const char *text) {
    AUTO_INDEX_SET tasks = {0};
    AUTO_FREE char *error = NULL;
    return (is_number(text) || *text == '[') && index_set_parse(text, &tasks, NULL, &error);
}

// squeue shows a throttled range as 7_[1-9%2], and people paste that.
static void drop_throttle(char *job) {
    char *percent = strchr(job, '%');
    if (percent && text_equal(percent + 1 + strspn(percent + 1, "0123456789"), "]")) {
        memcpy(percent, "]", sizeof "]");
    }
}

static bool add_target(const char *text, targets_t *targets) {
    const char *step = strchr(text, '.');
    AUTO_FREE char *job = text_copy_part(text, strcspn(text, "."));
    drop_throttle(job);
    AUTO_FREE char *id = text_copy_part(job, strcspn(job, "_"));
    const char *tasks = strchr(job, '_');
    bool whole = !tasks || text_equal(tasks, "_*");
    int64_t number = 0;
    if (!is_number(id) || !text_to_integer(id, 1, INT64_MAX, &number) || !(whole || names_tasks(tasks + 1)) ||
        (step && !step_number_parse(step + 1, &number))) {
        return false;
    }
    if (step) {
        arrput(targets->steps, text_format("%s%s", whole ? id : job, step));
    } else {
        arrput(targets->jobs, text_copy(whole ? id : job));
    }
    return true;
}

bool targets_add(const char *operand, targets_t *targets, char **error) {
    do {
        size_t length = strcspn(operand, ",[");
        if (operand[length] == '[') {
            length += strcspn(operand + length, "]");
            length += strcspn(operand + length, ",");
        }
        AUTO_FREE char *text = text_copy_part(operand, length);
        if (!add_target(text, targets)) {
            return fail(error, "Invalid job id %s", text);
        }
        operand += length;
    } while (*operand++);
    return true;
}
