#include "nodeagent/holder/regulars.h"

#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/file.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/owner.h"

enum { GROUPS_KEPT_MS = 2000 };

typedef struct regular {
    launch_t owner; // only the uid, the gid and the user
    int64_t seen_ms;
    int64_t asked_ms;
    bool awaits_answer;
    int64_t *groups;
    int64_t good_until_ms;
} regular_t;

static void forget_unseen_since(regulars_t *regulars, int64_t time_ms) {
    for (ptrdiff_t index = arrlen(regulars->all) - 1; index >= 0; index--) {
        if (regulars->all[index].seen_ms < time_ms) {
            launch_clear(&regulars->all[index].owner);
            arrfree(regulars->all[index].groups);
            arrdelswap(regulars->all, index);
        }
    }
}

void regulars_clear(regulars_t *regulars) {
    forget_unseen_since(regulars, INT64_MAX);
    arrfree(regulars->all);
}

static _Noreturn void become_inquirer(const launch_t *owner, int answer) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signals_unblock();
    alarm(GROUPS_KEPT_MS / 1000); // a later answer would be of no use
    dup2(answer, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    char *unheeded = NULL; // the step's own look-up will tell of it
    int64_t *groups = owner_look_up(owner, &unheeded);
    _exit(groups && file_write_descriptor(STDOUT_FILENO, groups, arrlenu(groups) * sizeof *groups) ? EXIT_SUCCESS
                                                                                                   : EXIT_FAILURE);
}

static void inquire(regulars_t *regulars, regular_t *regular, int64_t now_ms) {
    regular->asked_ms = now_ms;
    regulars->answer = memfd_create("groups", MFD_CLOEXEC);
    pid_t child = regulars->answer < 0 ? -1 : fork();
    if (child == 0) {
        become_inquirer(&regular->owner, regulars->answer);
    }
    if (child < 0) {
        close(regulars->answer);
    }
    regulars->inquirer = MAX(child, 0);
    regular->awaits_answer = child > 0;
}

static regular_t *find(const regulars_t *regulars, const launch_t *launch) {
    EACH(regular, regulars->all) {
        const launch_t *owner = &regular->owner;
        if (owner->uid == launch->uid && owner->gid == launch->gid && text_equal(owner->user, launch->user)) {
            return regular;
        }
    }
    return NULL;
}

void regulars_greet(regulars_t *regulars, assignment_t *assignment) {
    const launch_t *launch = &assignment->launch;
    int64_t now_ms = clock_steady_ms();
    forget_unseen_since(regulars, now_ms - GROUPS_KEPT_MS);
    regular_t *regular = find(regulars, launch);
    if (!regular) {
        launch_t owner = {.uid = launch->uid, .gid = launch->gid, .user = text_copy(launch->user)};
        arrput(regulars->all, ((regular_t){.owner = owner, .seen_ms = now_ms}));
        return;
    }
    regular->seen_ms = now_ms;
    for (ptrdiff_t index = 0; now_ms < regular->good_until_ms && index < arrlen(regular->groups); index++) {
        arrput(assignment->groups, regular->groups[index]);
    }
    if (geteuid() == 0 && !regulars->inquirer && now_ms - regular->asked_ms > GROUPS_KEPT_MS / 2) {
        inquire(regulars, regular, now_ms);
    }
}

static int64_t *read_answer(int answer) {
    AUTO(bytes_free) bytes_t written = {0};
    AUTO_FREE char *error = NULL;
    int64_t *groups = NULL;
    lseek(answer, 0, SEEK_SET);
    if (file_read_descriptor(answer, "groups", NGROUPS_MAX * sizeof *groups, &written, &error) && written.size) {
        memcpy(arraddnptr(groups, written.size / sizeof *groups), written.data, written.size);
    }
    return groups;
}

void regulars_note_exit(regulars_t *regulars, pid_t child, int status) {
    if (child != regulars->inquirer) {
        return;
    }
    EACH(regular, regulars->all) {
        if (TAKE(regular->awaits_answer)) {
            arrfree(regular->groups);
            regular->groups = status == 0 ? read_answer(regulars->answer) : NULL;
            regular->good_until_ms = regular->asked_ms + GROUPS_KEPT_MS;
        }
    }
    close(regulars->answer);
    regulars->inquirer = 0;
}
