#include "cli/history/spool.h"

#include <errno.h>
#include <string.h>

#include "common/base/text.h"
#include "common/limits.h"

void spool_open(spool_t *spool) {
    *spool = (spool_t){0};
    spool->stream = memory_check(open_memstream(&spool->memory, &spool->size));
}

// Where no file can be made, it stays in memory.
void spool_spill(spool_t *spool) {
    if (ftell(spool->stream) < PAGE_BYTES || (!spool->file && !(spool->file = tmpfile()))) {
        return;
    }
    fflush(spool->stream);
    if (fwrite(spool->memory, 1, spool->size, spool->file) < spool->size || fflush(spool->file) != 0) {
        spool->cause = errno;
    }
    fseek(spool->stream, 0, SEEK_SET);
}

bool spool_pour(spool_t *spool, FILE *target, char **error) {
    if (spool->cause) {
        return fail(error, "cannot keep the listing in " P_tmpdir ": %s", strerror(spool->cause));
    }
    if (spool->file) {
        fseek(spool->file, 0, SEEK_SET);
        char block[BUFSIZ];
        for (size_t size = 0; (size = fread(block, 1, sizeof block, spool->file)) > 0;) {
            fwrite(block, 1, size, target);
        }
    }
    fflush(spool->stream);
    fwrite(spool->memory, 1, spool->size, target);
    return true;
}

void spool_clear(spool_t *spool) {
    if (spool->file) {
        fclose(spool->file);
    }
    fclose(spool->stream);
    free(spool->memory);
}
