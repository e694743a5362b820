#include "cli/sbatch/script.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/job/request.h"
#include "common/host/file.h"
#include "common/limits.h"

void script_wrap(const char *command, script_t *script) {
    char *text = text_format("#!/bin/sh\n# This script was created by sbatch --wrap.\n\n%s\n", command);
    *script = (script_t){.text = {text, strlen(text)}, .name = text_copy("wrap")};
}

static char *find(const char *operand, const char *work_dir, char **error) {
    if (*operand == '.' || *operand == '/') {
        return text_copy(operand);
    }
    AUTO_TEXTS char **folders = text_split(getenv("PATH"), ":");
    arrins(folders, 0, NULL);
    if (!text_is_empty(work_dir)) {
        arrins(folders, 0, text_copy(work_dir));
    }
    EACH(folder, folders) {
        AUTO_FREE char *path = *folder ? text_format("%s/%s", *folder, operand) : text_copy(operand);
        struct stat status;
        if (stat(path, &status) == 0 && !S_ISDIR(status.st_mode)) {
            return request_absolute_path(path, error);
        }
    }
    return text_copy(operand);
}

static bool explain_failure(const char *name, char **error) {
    if (errno == EFBIG) {
        return fail(error, "Batch script is larger than the limit of %d MiB", MAX_SCRIPT_BYTES / MIB);
    }
    return errno == ENOENT ? fail(error, "Unable to open file %s", name)
                           : fail(error, "Unable to open file %s: %s", name, strerror(errno));
}

bool script_read(const char *operand, const char *work_dir, script_t *script, char **error) {
    if (operand && !(script->path = find(operand, work_dir, error))) {
        return false;
    }
    script->name = text_copy(operand ? basename(operand) : "sbatch");
    // /dev/stdin cannot be opened again if it is a socket, or another user's pipe.
    bool read = !operand || text_equal(operand, "/dev/stdin")
                    ? file_read_descriptor(STDIN_FILENO, "standard input", MAX_SCRIPT_BYTES, &script->text, error)
                    : file_read(script->path, MAX_SCRIPT_BYTES, &script->text, error);
    return (read || explain_failure(text_or(operand, "/dev/stdin"), error)) && script_check(script->text, error);
}

// Editors hide these marks, so the first line looks right to the user.
static const char *hidden_mark(const char *text) {
    if (text_starts_with(text, "\xEF\xBB\xBF")) {
        return "\nA byte order mark comes before it: save the file as UTF-8 without one.";
    }
    bool utf16 = text_starts_with(text, "\xFF\xFE") || text_starts_with(text, "\xFE\xFF");
    return utf16 ? "\nThe file is in UTF-16: save it as UTF-8." : "";
}

bool script_check(bytes_t text, char **error) {
    if (text.size == 0) {
        return fail(error, "Batch script is empty!");
    }
    if (strspn(text.data, " \t\n\v\f\r") == text.size) {
        return fail(error, "Batch script contains only whitespace!");
    }
    if (!text_starts_with(text.data, "#!")) {
        return fail(error,
                    "This does not look like a batch script.  The first\n"
                    "line must start with #! followed by the path to an interpreter.\n"
                    "For instance: #!/bin/sh%s",
                    hidden_mark(text.data));
    }
    if (strlen(text.data) < text.size) {
        return fail(error, "The Slurm controller does not allow scripts that\ncontain a NULL character '\\0'.");
    }
    if (strstr(text.data, "\r\n")) {
        return fail(error,
                    "Batch script contains DOS line breaks (\\r\\n)\ninstead of expected UNIX line breaks (\\n).");
    }
    if (memchr(text.data, '\r', strcspn(text.data, "\n"))) {
        return fail(error,
                    "Batch script contains old Mac line breaks (\\r)\ninstead of expected UNIX line breaks (\\n).");
    }
    return true;
}
