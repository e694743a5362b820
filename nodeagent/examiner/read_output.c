// Reads a piece of a job's output file.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/limits.h"
#include "common/protocol/output.h"
#include "nodeagent/examiner/errands.h"

// The file is opened anew for each look: inotify misses what other hosts write, and NFS shows it only after an open.
enum { LOOKS = 20, BETWEEN_LOOKS_MS = 50 };

static bool read_open_file(int file, const output_errand_t *errand, output_piece_t *piece, problem_t *problem) {
    struct stat status;
    if (fstat(file, &status) < 0 || !S_ISREG(status.st_mode)) {
        return refuse_with_detail(problem, PROBLEM_OTHER, "the output went to %s, which is not a plain file",
                                  errand->path);
    }
    int64_t offset = errand->place.offset <= status.st_size ? errand->place.offset : 0;
    size_t wanted = MIN(status.st_size - offset, MAX_OUTPUT_PIECE_BYTES);
    AUTO_FREE char *data = memory_allocate(wanted + 1);
    ssize_t got = pread(file, data, wanted, offset);
    if (got < 0) {
        return refuse_with_detail(problem, PROBLEM_OTHER, "%s: %s", errand->path, strerror(errno));
    }
    bytes_free(&piece->data);
    piece->data = (bytes_t){TAKE(data), got};
    piece->next.offset = offset + got;
    piece->at_end = got == 0 || piece->next.offset == status.st_size;
    return true;
}

// A job that has only just started has not made its file yet.
static bool look(const output_errand_t *errand, output_piece_t *piece, problem_t *problem) {
    int file = open(text_or(errand->path, ""), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0) {
        return (errno == ENOENT && !errand->finished) ||
               refuse_with_detail(problem, PROBLEM_OTHER, "%s: %s", errand->path, strerror(errno));
    }
    bool good = read_open_file(file, errand, piece, problem);
    close(file);
    return good;
}

bool errand_read_output(bytes_t question, bytes_t *answer, problem_t *problem) {
    AUTO_RECORD(output_errand) errand = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack(output_errand_type(), question, &errand, &error)) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", error);
    }
    AUTO_RECORD(output_piece) piece = {.next = errand.place, .at_end = true, .finished = errand.finished};
    for (int looks_left = errand.wait && !errand.finished ? LOOKS : 0; look(&errand, &piece, problem); looks_left--) {
        if (piece.data.size || !looks_left) {
            *answer = record_pack(output_piece_type(), &piece);
            return true;
        }
        poll(NULL, 0, BETWEEN_LOOKS_MS);
    }
    return false;
}
