#include "nodeagent/holder/job_files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "common/host/file.h"

// A folder that was just made on another host can take a moment to show through NFS.
enum { WORK_FOLDER_RETRIES = 20, WORK_FOLDER_RETRY_US = 100 * 1000 };

void job_files_detach(void) {
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        dup2(null, stream);
    }
    close(null);
}

bool job_files_enter(const char *path, char **error) {
    for (int retries = 0; chdir(text_or(path, "")) < 0; retries++) {
        if ((errno != ENOENT && errno != ESTALE) || retries == WORK_FOLDER_RETRIES) {
            return fail(error, "cannot enter the work folder %s: %s", text_or(path, ""), strerror(errno));
        }
        usleep(WORK_FOLDER_RETRY_US);
    }
    return true;
}

static bool open_as(int stream, const char *path, int flags) {
    int file = open(text_or(path, "/dev/null"), flags | O_NOCTTY | O_CLOEXEC, 0666);
    return file >= 0 && dup2(file, stream) == stream && close(file) == 0;
}

static int output_flags(bool append) {
    return O_WRONLY | O_CREAT | O_APPEND | (append ? 0 : O_TRUNC);
}

bool job_files_open_input(const char *path, char **error) {
    return open_as(STDIN_FILENO, path, O_RDONLY) ||
           fail(error, "cannot open the input file %s: %s", path, strerror(errno));
}

bool job_files_open_output(int stream, const char *path, bool append, char **error) {
    int flags = output_flags(append);
    if (open_as(stream, path, flags)) {
        return true;
    }
    if (errno == ENOENT) {
        AUTO_FREE char *copy = text_copy(path);
        if (!file_make_folders(dirname(copy), 0777, error)) {
            return fail(error, "cannot make a folder for the output file %s: %s", path, *error);
        }
        if (open_as(stream, path, flags)) {
            return true;
        }
    }
    return fail(error, "cannot open the output file %s: %s", path, strerror(errno));
}

bool job_files_open(const launch_t *launch, bool append, char **error) {
    if (!job_files_enter(launch->work_dir, error)) {
        open_as(STDERR_FILENO, launch->error_path, output_flags(append));
        return false;
    }
    if (text_equal(launch->output_path, launch->error_path)) {
        if (!job_files_open_output(STDERR_FILENO, launch->error_path, append, error)) {
            return false;
        }
        dup2(STDERR_FILENO, STDOUT_FILENO);
    } else {
        // Output comes first, so that /dev/stdout can serve for errors. They are opened even if it fails, to say so.
        bool has_output = job_files_open_output(STDOUT_FILENO, launch->output_path, append, error);
        if (!job_files_open_output(STDERR_FILENO, launch->error_path, append, error) || !has_output) {
            return false;
        }
    }
    return job_files_open_input(launch->input_path, error);
}
