#include "cli/srun/outlet.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

#include "cli/srun/brief_io.h"
#include "common/limits.h"

enum { FULL_BYTES = 256 * KIB };

struct portion {
    int descriptor;
    char *data; // a growing array
};

static void drop_first(outlet_t *outlet) {
    outlet->size -= arrlenu(outlet->portions[0].data) - TAKE(outlet->written);
    arrfree(outlet->portions[0].data);
    arrdel(outlet->portions, 0);
}

void outlet_clear(outlet_t *outlet) {
    while (arrlen(outlet->portions)) {
        drop_first(outlet);
    }
    arrfree(outlet->portions);
    arrfree(outlet->broken);
}

static bool is_broken(const outlet_t *outlet, int descriptor) {
    EACH(broken, outlet->broken) {
        if (*broken == descriptor) {
            return true;
        }
    }
    return false;
}

// A portion that is being written does not grow, or it might never be freed.
void outlet_put(outlet_t *outlet, int descriptor, const char *data, size_t size) {
    if (!size || is_broken(outlet, descriptor)) {
        return;
    }
    ptrdiff_t count = arrlen(outlet->portions);
    if (!count || arrlast(outlet->portions).descriptor != descriptor || (count == 1 && outlet->written)) {
        arrput(outlet->portions, (struct portion){.descriptor = descriptor});
    }
    struct portion *last = &arrlast(outlet->portions);
    memcpy(arraddnptr(last->data, size), data, size);
    outlet->size += size;
}

bool outlet_is_full(const outlet_t *outlet) {
    return outlet->size >= FULL_BYTES;
}

int outlet_next(const outlet_t *outlet) {
    return arrlen(outlet->portions) ? outlet->portions[0].descriptor : -1;
}

bool outlet_write(outlet_t *outlet) {
    while (arrlen(outlet->portions)) {
        const struct portion *first = outlet->portions;
        size_t left = arrlenu(first->data) - outlet->written;
        if (is_broken(outlet, first->descriptor) || !left) {
            drop_first(outlet);
            continue;
        }
        if (poll(&(struct pollfd){first->descriptor, POLLOUT, 0}, 1, 0) <= 0) {
            return true;
        }
        ssize_t size = brief_write(first->descriptor, first->data + outlet->written, left);
        if (size < 0 && errno != EINTR && errno != EAGAIN) {
            arrput(outlet->broken, first->descriptor);
            return false;
        }
        outlet->written += MAX(size, 0);
        outlet->size -= MAX(size, 0);
        if (size < (ssize_t)left) {
            return true;
        }
    }
    return true;
}
