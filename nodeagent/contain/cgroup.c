#include "nodeagent/contain/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <linux/magic.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/limits.h"

enum { MOST_MAKING_ROUNDS = 100 };

static char **read_words(const char *folder, const char *file, const char *separators) {
    AUTO_FREE char *path = text_format("%s/%s", folder, file);
    AUTO_FREE char *error = NULL;
    AUTO(bytes_free) bytes_t content = {0};
    return file_read(path, MIB, &content, &error) ? text_split(content.data, separators) : NULL;
}

int64_t cgroup_read_number(const char *cgroup, const char *file, const char *key) {
    AUTO_TEXTS char **words = read_words(cgroup, file, " \n");
    for (ptrdiff_t index = 0; index < arrlen(words); index++) {
        if (!key || (index > 0 && text_equal(words[index - 1], key))) {
            return strtoll(words[index], NULL, 10);
        }
    }
    return 0;
}

bool cgroup_write(const char *cgroup, const char *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_format_list(format, arguments);
    va_end(arguments);
    AUTO_FREE char *path = text_format("%s/%s", cgroup, file);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    bool written = file_write_descriptor(descriptor, text, strlen(text));
    close(descriptor);
    return written;
}

// The second is where a hybrid host has it, without the controllers that cgroup v1 holds.
static const char *find_mount(void) {
    static const char *const mounts[] = {"/sys/fs/cgroup", "/sys/fs/cgroup/unified"};
    for (size_t index = 0; index < COUNT_OF(mounts); index++) {
        struct statfs system;
        if (statfs(mounts[index], &system) == 0 && system.f_type == CGROUP2_SUPER_MAGIC) {
            return mounts[index];
        }
    }
    return NULL;
}

static char *find_own(const char *mount) {
    AUTO_TEXTS char **lines = read_words("/proc/self", "cgroup", "\n");
    EACH(line, lines) {
        if (text_starts_with(*line, "0::/") && !text_starts_with(*line, "0::/..")) {
            return text_format("%s%s", mount, text_equal(*line, "0::/") ? "" : *line + strlen("0::"));
        }
    }
    return NULL;
}

static bool has_controller(const char *cgroup, const char *name) {
    AUTO_TEXTS char **controllers = read_words(cgroup, "cgroup.controllers", " \n");
    return texts_contain(controllers, name);
}

// A cgroup with processes cannot pass controllers on, and the agent's has the agent. So a tree that is to have them
// must stand beside it. That is not done where jobs would slip out of a limit that somebody has set on the agent.
static bool should_stand_beside(const char *own) {
    return (has_controller(own, "memory") || has_controller(own, "cpuset")) &&
           !cgroup_read_number(own, "memory.max", NULL) && !cgroup_read_number(own, "cpu.max", NULL);
}

// To put a process in the tree takes the right to write to the cgroup.procs of where its path and the agent's part.
static char *make_in(const char *parent, const char *name) {
    AUTO_FREE char *processes = text_format("%s/cgroup.procs", parent);
    AUTO_FREE char *tree = text_format("%s/%s", parent, name);
    return access(processes, W_OK) == 0 && (mkdir(tree, 0755) == 0 || errno == EEXIST) ? TAKE(tree) : NULL;
}

static bool pass_controllers_on(const means_t *means, const char *cgroup) {
    return (!means->cpuset && !means->memory) ||
           cgroup_write(cgroup, "cgroup.subtree_control", "%s %s", means->cpuset ? "+cpuset" : "",
                        means->memory ? "+memory" : "");
}

void cgroup_make_tree(const char *name, means_t *means) {
    const char *mount = find_mount();
    AUTO_FREE char *own = mount ? find_own(mount) : NULL;
    if (!own) {
        return;
    }
    AUTO_FREE char *parent = text_copy(own);
    if (!text_equal(own, mount) && should_stand_beside(own)) {
        means->cgroup = make_in(dirname(parent), name);
    }
    means->cgroup = means->cgroup ? means->cgroup : make_in(own, name);
    means->cpuset = means->cgroup && cgroup_write(means->cgroup, "cgroup.subtree_control", "+cpuset");
    means->memory = means->cgroup && cgroup_write(means->cgroup, "cgroup.subtree_control", "+memory");
}

char *cgroup_of_job(const means_t *means, const step_id_t *step) {
    return text_format("%s/job_%" PRId64, means->cgroup, step->job_id);
}

char *cgroup_of_step(const means_t *means, const step_id_t *step) {
    AUTO_FREE char *job = cgroup_of_job(means, step);
    return step->number == STEP_BATCH ? text_format("%s/step_batch", job)
                                      : text_format("%s/step_%" PRId64, job, step->number);
}

// Until the step's folder pins them, an agent that exits may remove the tree, and a step that ends the job's folder.
bool cgroup_make_step(const means_t *means, const step_id_t *step) {
    AUTO_FREE char *job = cgroup_of_job(means, step);
    AUTO_FREE char *own = cgroup_of_step(means, step);
    for (int round = 0; round < MOST_MAKING_ROUNDS; round++) {
        if (mkdir(job, 0755) < 0 && errno == ENOENT) {
            mkdir(means->cgroup, 0755);
        } else if (mkdir(own, 0755) == 0) {
            return pass_controllers_on(means, means->cgroup) && pass_controllers_on(means, job);
        } else if (errno == EEXIST && rmdir(own) < 0) {
            return false;
        }
    }
    return false;
}

void cgroup_remove_step(const means_t *means, const step_id_t *step) {
    if (means->cgroup) {
        AUTO_FREE char *own = cgroup_of_step(means, step);
        rmdir(own);
        rmdir(dirname(own));
    }
}

void cgroup_remove_tree(const means_t *means) {
    if (means->cgroup) {
        rmdir(means->cgroup);
    }
}

pid_t cgroup_fork_and_move(const char *cgroup) {
    pid_t child = fork();
    if (child == 0 && !cgroup_write(cgroup, "cgroup.procs", "0")) {
        dprintf(STDERR_FILENO, "cannot enter %s: %s\n", cgroup, strerror(errno));
        _exit(EXIT_FAILURE);
    }
    return child;
}

// The C library has no clone3. Going round its fork is safe in a process with one thread, which holds no lock.
pid_t cgroup_fork(const char *cgroup) {
    int folder = open(cgroup, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return -1;
    }
    struct clone_args arguments = {.flags = CLONE_INTO_CGROUP, .exit_signal = SIGCHLD, .cgroup = folder};
    pid_t child = syscall(SYS_clone3, &arguments, sizeof arguments);
    close(folder);
    bool is_missing = child < 0 && (errno == ENOSYS || errno == E2BIG || errno == EPERM); // before Linux 5.7; seccomp
    return is_missing ? cgroup_fork_and_move(cgroup) : child;
}
