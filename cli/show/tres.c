#include "cli/show/tres.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/text.h"
#include "common/notation/size.h"

static void add_count(char ***parts, const char *name, int64_t count) {
    if (count) {
        arrput(*parts, text_format("%s=%" PRId64, name, count));
    }
}

char *show_tres(tres_t tres) {
    AUTO_TEXTS char **parts = NULL;
    add_count(&parts, "cpu", tres.cpus);
    if (tres.memory_mb) {
        AUTO_FREE char *memory = size_format_mb(tres.memory_mb);
        arrput(parts, text_format("mem=%s", memory));
    }
    add_count(&parts, "node", tres.nodes);
    add_count(&parts, "billing", tres.billing);
    EACH(other, tres.others) {
        add_count(&parts, other->name, strchr(other->name, '/') ? other->count : 0);
    }
    return texts_join(parts, ",");
}
