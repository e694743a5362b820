#include "cli/job/node_file.h"

#include <string.h>

#include "common/base/text.h"
#include "common/host/file.h"
#include "common/limits.h"

bool node_file_read(const char *path, char **list, char **error) {
    AUTO(bytes_free) bytes_t content = {0};
    if (!file_read(path, MAX_SCRIPT_BYTES, &content, error)) {
        return fail(error, "cannot read the list of nodes: %s", *error);
    }
    AUTO_TEXTS char **hosts = NULL;
    AUTO_TEXTS char **lines = text_split(content.data, "\r\n");
    EACH(line, lines) {
        (*line)[strcspn(*line, "#")] = '\0';
        AUTO_TEXTS char **words = text_split(*line, " \t");
        EACH(word, words) {
            int64_t count = 1;
            const char *star = strchrnul(*word, '*');
            text_to_integer(*star ? star + 1 : NULL, 1, MAX_HOSTLIST_NAMES - arrlen(hosts), &count);
            while (count--) {
                arrput(hosts, text_copy_part(*word, star - *word));
            }
        }
    }
    if (!hosts) {
        return fail(error, "%s names no node", path);
    }
    free(*list);
    *list = texts_join(hosts, ",");
    return true;
}
