#include "common/host/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/text.h"

char *random_name(void) {
    uint64_t bits[2];
    if (getentropy(bits, sizeof bits) < 0) {
        perror("getentropy");
        abort();
    }
    return text_format("%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
}
