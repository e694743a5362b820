#include "cli/srun/lines.h"

#include <string.h>

#include "common/limits.h"

void lines_clear(lines_t *lines) {
    free(lines->label);
    arrfree(lines->held);
}

static void put(lines_t *lines, outlet_t *outlet, const char *data, size_t size) {
    while (size) {
        const char *newline = lines->label ? memchr(data, '\n', size) : NULL;
        size_t length = newline ? (size_t)(newline + 1 - data) : size;
        if (lines->label && !lines->is_mid_line) {
            outlet_put(outlet, lines->descriptor, lines->label, strlen(lines->label));
        }
        outlet_put(outlet, lines->descriptor, data, length);
        lines->is_mid_line = !newline;
        data += length;
        size -= length;
    }
}

static void put_held(lines_t *lines, outlet_t *outlet) {
    put(lines, outlet, lines->held, arrlenu(lines->held));
    arrfree(lines->held);
}

void lines_add(lines_t *lines, outlet_t *outlet, bytes_t data) {
    const char *newline = data.size ? memrchr(data.data, '\n', data.size) : NULL;
    bool is_due = lines->is_eager || (!newline && arrlenu(lines->held) + data.size > MAX_UNFINISHED_LINE_BYTES);
    size_t ready = is_due ? data.size : newline ? (size_t)(newline + 1 - data.data) : 0;
    if (ready) {
        put_held(lines, outlet);
        put(lines, outlet, data.data, ready);
    }
    if (ready < data.size) {
        memcpy(arraddnptr(lines->held, data.size - ready), data.data + ready, data.size - ready);
    }
}

void lines_end(lines_t *lines, outlet_t *outlet) {
    put_held(lines, outlet);
    if (lines->label && lines->is_mid_line) {
        put(lines, outlet, "\n", 1);
    }
}
