#include "nodeagent/mpi/pmi/mapping.h"

#include <inttypes.h>

#include "common/base/text.h"

// The length of the shortest start that, repeated, gives the whole; by Knuth, Morris and Pratt's table of borders.
static ptrdiff_t shortest_period(const int64_t *nodes) {
    ptrdiff_t count = arrlen(nodes);
    AUTO_FREE ptrdiff_t *borders = memory_allocate((count + 1) * sizeof *borders);
    for (ptrdiff_t index = 1, border = 0; index < count; index++) {
        while (border && nodes[index] != nodes[border]) {
            border = borders[border];
        }
        border += nodes[index] == nodes[border];
        borders[index + 1] = border;
    }
    return count - borders[count];
}

static ptrdiff_t run_length(const int64_t *start, const int64_t *end) {
    const int64_t *node = start;
    while (node < end && *node == *start) {
        node++;
    }
    return node - start;
}

char *pmi_mapping(const int64_t *task_nodes) {
    const int64_t *end = task_nodes + shortest_period(task_nodes);
    char *text = text_copy("(vector");
    for (const int64_t *next = task_nodes; next < end;) {
        int64_t first = *next;
        ptrdiff_t each = run_length(next, end);
        int64_t count = 0;
        for (; next < end && *next == first + count && run_length(next, end) == each; count++) {
            next += each;
        }
        text_append(&text, ",(%" PRId64 ",%" PRId64 ",%td)", first, count, each);
    }
    text_append(&text, ")");
    return text;
}
