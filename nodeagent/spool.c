#include "nodeagent/spool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/host/log.h"
#include "common/host/random.h"
#include "common/limits.h"

#define CLAIM "socket"
#define MEMORY "memory"
#define HOLDER "holder"
#define DOOR "door"
#define SCRIPT_FOLDER "job"
#define SCRIPT SCRIPT_FOLDER "/slurm_script" // scripts look for this name in $0, to learn that they run as a job
#define RESULT "result"

#define CLAIMS_LOCK_FILE "claims.lock"
#define LAUNCHER_LOCK_FILE "launcher.lock"
#define IDENTITY_FILE "identity"

char *step_name(const step_id_t *step) {
    return text_format("%" PRId64 ".%" PRId64 ".%" PRId64, step->job_id, step->attempt, step->number);
}

static char *step_file(const step_id_t *step, const char *kind) {
    AUTO_FREE char *name = step_name(step);
    return text_format("%s.%s", name, kind);
}

static char *holder_file(pid_t holder, const char *kind) {
    return text_format(HOLDER ".%d.%s", holder, kind);
}

static int close_keeping_errno(int descriptor) {
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

bool spool_enter(const char *dir, const char *node, char **error) {
    AUTO_FREE char *path = text_format("%s/" SPOOL_FOLDER "/%s", dir, node);
    return file_make_folders(path, 0711, error) && (chdir(path) == 0 || fail(error, "%s: %s", path, strerror(errno)));
}

static int open_lock(const char *name) {
    return open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

int spool_lock(char **error) {
    int lock = open_lock(CLAIMS_LOCK_FILE);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) < 0) {
        log_info("waiting for the last agent's launcher to start what it was sent");
        lock = flock(lock, LOCK_EX) == 0 ? lock : close_keeping_errno(lock);
    }
    if (lock < 0) {
        text_replace_formatted(error, "cannot lock the spool: %s", strerror(errno));
    }
    return lock;
}

void spool_mark_launcher(void) {
    flock(open_lock(LAUNCHER_LOCK_FILE), LOCK_SH);
}

bool spool_has_launcher(void) {
    int lock = open_lock(LAUNCHER_LOCK_FILE);
    bool held = flock(lock, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK;
    close(lock);
    return held;
}

char *spool_identity(char **error) {
    AUTO(bytes_free) bytes_t stored = {0};
    AUTO_FREE char *unread = NULL;
    if (file_read(IDENTITY_FILE, KIB, &stored, &unread) && stored.size) {
        return TAKE(stored.data);
    }
    AUTO_FREE char *identity = random_name();
    return file_replace(IDENTITY_FILE, identity, strlen(identity), 0600, error) ? TAKE(identity) : NULL;
}

static void recover_file(const char *name, step_id_t **steps) {
    AUTO_TEXTS char **parts = text_split(name, ".");
    int64_t holder = 0;
    if (arrlen(parts) == 3 && text_equal(parts[0], HOLDER) && text_to_integer(parts[1], 1, INT32_MAX, &holder) &&
        kill((pid_t)holder, 0) < 0) {
        spool_forget_holder((pid_t)holder);
    }
    step_id_t step = {0};
    if (arrlen(parts) < 4 || !text_to_integer(parts[0], INT64_MIN, INT64_MAX, &step.job_id) ||
        !text_to_integer(parts[1], INT64_MIN, INT64_MAX, &step.attempt) ||
        !text_to_integer(parts[2], INT64_MIN, INT64_MAX, &step.number)) {
        return;
    }
    if (text_equal(parts[3], CLAIM)) {
        arrput(*steps, step);
    } else if (!spool_is_claimed(&step)) {
        unlink(name);
        spool_forget(&step);
    }
}

bool spool_is_full(void) {
    enum { FILES_WANTED = 16 };
    struct statvfs disk;
    if (statvfs(".", &disk) < 0) {
        return false;
    }
    bool is_root = geteuid() == 0;
    fsblkcnt_t blocks_wanted = MIN(2UL * MAX_SCRIPT_BYTES / disk.f_frsize, disk.f_blocks / 4);
    return (is_root ? disk.f_bfree : disk.f_bavail) < blocks_wanted ||
           (is_root ? disk.f_ffree : disk.f_favail) < MIN(FILES_WANTED, disk.f_files / 4);
}

bool spool_recover(step_id_t **steps, char **error) {
    DIR *folder = opendir(".");
    if (!folder) {
        return fail(error, "cannot read the spool: %s", strerror(errno));
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        recover_file(entry->d_name, steps);
    }
    closedir(folder);
    return true;
}

static struct sockaddr_un claim_address(const step_id_t *step) {
    AUTO_FREE char *name = step_file(step, CLAIM);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, name, strlen(name)); // three numbers and a word always fit
    return address;
}

int spool_claim(const step_id_t *step) {
    struct sockaddr_un address = claim_address(step);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0) {
        return -1;
    }
    mode_t usual_mask = umask(0177); // whoever can connect can signal the job
    bool claimed = bind(listener, &address, sizeof address) == 0 && listen(listener, SOMAXCONN) == 0;
    umask(usual_mask);
    return claimed ? listener : close_keeping_errno(listener);
}

bool spool_is_claimed(const step_id_t *step) {
    AUTO_FREE char *name = step_file(step, CLAIM);
    return access(name, F_OK) == 0 || errno != ENOENT;
}

void spool_keep_socket(const step_id_t *first, pid_t holder) {
    AUTO_FREE char *claim = step_file(first, CLAIM);
    AUTO_FREE char *door = holder_file(holder, DOOR);
    unlink(door);
    link(claim, door); // without it, the holder is not used again
}

bool spool_claim_for(pid_t holder, const step_id_t *step) {
    AUTO_FREE char *door = holder_file(holder, DOOR);
    AUTO_FREE char *claim = step_file(step, CLAIM);
    return link(door, claim) == 0;
}

int spool_connect(const step_id_t *step) {
    struct sockaddr_un address = claim_address(step);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (connection < 0) {
        return -1;
    }
    return connect(connection, &address, sizeof address) == 0 ? connection : close_keeping_errno(connection);
}

char *spool_script_path(const assignment_t *assignment) {
    AUTO_FREE char *name = holder_file(getpid(), SCRIPT);
    return text_format("%s/" SPOOL_FOLDER "/%s/%s", assignment->dir, assignment->node, name);
}

static void remove_of_holder(pid_t holder, const char *kind) {
    AUTO_FREE char *name = holder_file(holder, kind);
    remove(name);
}

void spool_drop_script(pid_t holder) {
    remove_of_holder(holder, SCRIPT);
    remove_of_holder(holder, SCRIPT_FOLDER);
}

void spool_forget_holder(pid_t holder) {
    spool_drop_script(holder);
    remove_of_holder(holder, DOOR);
}

// The last job may have done anything to the file, which was its own.
static int open_script(void) {
    AUTO_FREE char *name = holder_file(getpid(), SCRIPT);
    int script = open(name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (script >= 0) {
        return script;
    }
    unlink(name);
    AUTO_FREE char *folder = holder_file(getpid(), SCRIPT_FOLDER);
    if ((mkdir(folder, 0) < 0 && errno != EEXIST) || chmod(folder, 0711) < 0) { // whatever the umask
        return -1;
    }
    return open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0500);
}

bool spool_write_script(const assignment_t *assignment, char **error) {
    const launch_t *launch = &assignment->launch;
    int script = open_script();
    bool written = script >= 0 && fchmod(script, 0500) == 0 &&
                   file_write_descriptor(script, launch->script.data, launch->script.size) &&
                   ftruncate(script, launch->script.size) == 0;
    if (written && geteuid() == 0 && launch->uid != 0) {
        written = fchown(script, launch->uid, launch->gid) == 0;
    }
    if (script >= 0 && close(script) == 0 && written) {
        return true;
    }
    const char *cause = strerror(errno);
    AUTO_FREE char *path = spool_script_path(assignment);
    return fail(error, "cannot write the script to %s: %s", path, cause);
}

bool spool_write_outcome(const outcome_t *outcome, char **error) {
    AUTO_FREE char *name = step_file(&outcome->result.step, RESULT);
    AUTO(bytes_free) bytes_t packed = record_pack(outcome_type(), outcome);
    bool is_written = file_replace(name, packed.data, packed.size, 0600, error);
    if (!spool_is_claimed(&outcome->result.step)) { // it was forgotten meanwhile
        unlink(name);
    }
    return is_written;
}

bool spool_read_outcome(const step_id_t *step, outcome_t *outcome) {
    AUTO_FREE char *name = step_file(step, RESULT);
    AUTO_FREE char *error = NULL;
    AUTO(bytes_free) bytes_t packed = {0};
    if (file_read(name, MIB, &packed, &error) && record_unpack(outcome_type(), packed, outcome, &error)) {
        return true;
    }
    outcome_clear(outcome);
    return false;
}

// In place, since replacing a file makes some file systems write it to disk.
void spool_post_memory(const step_id_t *step, const posted_memory_t *memory) {
    AUTO_FREE char *name = step_file(step, MEMORY);
    int post = memory ? open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (post >= 0) {
        file_write_descriptor(post, memory, sizeof *memory);
        close(post);
    } else {
        unlink(name);
    }
}

posted_memory_t *spool_read_posted_memory(const step_id_t *step) {
    AUTO_FREE char *own = step_file(step, MEMORY);
    AUTO_FREE char *pattern = text_format("%" PRId64 ".%" PRId64 ".*." MEMORY, step->job_id, step->attempt);
    AUTO(globfree) glob_t names = {0};
    glob(pattern, GLOB_NOSORT, NULL, &names);
    posted_memory_t *posts = NULL;
    for (size_t index = 0; index < names.gl_pathc; index++) {
        AUTO_FREE char *error = NULL;
        AUTO(bytes_free) bytes_t post = {0};
        if (!text_equal(names.gl_pathv[index], own) && file_read(names.gl_pathv[index], KIB, &post, &error) &&
            post.size == sizeof *posts) {
            memcpy(arraddnptr(posts, 1), post.data, post.size);
        }
    }
    return posts;
}

void spool_forget(const step_id_t *step) {
    // The claim goes first: left without its result, it would read as a holder that died.
    static const char *const kinds[] = {CLAIM, RESULT, MEMORY};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        AUTO_FREE char *name = step_file(step, kinds[kind]);
        unlink(name);
    }
}
