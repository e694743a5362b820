#include "common/conf/source.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <strings.h>

#include "common/base/utf8.h"
#include "common/host/file.h"
#include "common/limits.h"

static void read_file(source_t *source, const char *path, const place_t *included_at);

char *source_path_beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    return slash && *name != '/' ? text_format("%.*s/%s", (int)(slash - path), path, name) : text_copy(name);
}

// What the line includes, or NULL if it is no Include.
static char *included_name(const char *text) {
    text += strspn(text, " \t");
    size_t length = strcspn(text, " \t");
    if (length != strlen("Include") || strncasecmp(text, "Include", length) != 0 || !text[length]) {
        return NULL;
    }
    text += length + strspn(text + length, " \t");
    length = strlen(text);
    bool quoted = length > 1 && text[0] == '"' && text[length - 1] == '"';
    return quoted ? text_copy_part(text + 1, length - 2) : text_copy(text);
}

// NULL if the name is needed and not known yet.
static char *fill_in_cluster_name(const char *name, const char *cluster_name) {
    AUTO_FREE char *filled = NULL;
    for (const char *mark = strstr(name, "%c"); mark; mark = strstr(name, "%c")) {
        if (!cluster_name) {
            return NULL;
        }
        text_append(&filled, "%.*s%s", (int)(mark - name), name, cluster_name);
        name = mark + strlen("%c");
    }
    return text_format("%s%s", text_or(filled, ""), name);
}

static int stop_unless_absent(const char *folder, int cause) {
    return cause != ENOENT;
}

static void include_matches(source_t *source, const char *pattern, place_t place) {
    glob_t matches = {0};
    int outcome = glob(pattern, 0, stop_unless_absent, &matches);
    if (outcome == GLOB_NOMATCH) {
        findings_add_remark(source->findings, place, "no file matches %s", pattern);
    } else if (outcome) {
        findings_add_mistake(source->findings, place, "cannot list %s: %s", pattern, strerror(errno));
    }
    for (size_t at = 0; at < matches.gl_pathc; at++) {
        read_file(source, matches.gl_pathv[at], &place);
    }
    globfree(&matches);
}

static void include(source_t *source, const char *name, place_t place) {
    if (source->depth == 0) {
        findings_add_mistake(source->findings, place, "Include works only in a file");
        return;
    }
    AUTO_FREE char *filled = strlen(name) <= MAX_PATH_BYTES ? fill_in_cluster_name(name, source->cluster_name) : NULL;
    if (!filled) {
        findings_add_mistake(source->findings, place,
                             "Include needs a path of up to %d bytes, and ClusterName before it if it holds %%c",
                             MAX_PATH_BYTES);
        return;
    }
    AUTO_FREE char *path = source_path_beside(place.file, filled);
    if (strpbrk(filled, "*?[")) {
        include_matches(source, path, place);
    } else {
        read_file(source, path, &place);
    }
}

void source_read_text(source_t *source, const char *name, const char *text) {
    arrput(source->paths, text_copy(name));
    place_t place = {.file = arrlast(source->paths)};
    while (*text && !source->gave_up && source->findings->mistake_count <= MAX_CONF_MISTAKES) {
        // Not only at the top: files are joined with cat.
        text = utf8_skip_mark(text);
        place.order = source->lines_read;
        AUTO(line_clear) line_t line = line_take(&text, &place);
        source->lines_read = place.order;
        AUTO_FREE char *included = included_name(line.text);
        if (included) {
            include(source, included, line.place);
        } else if (*line.text) {
            source->take_line(source, &line);
        }
    }
}

static bool load(source_t *source, const char *path, bytes_t *content, char **error) {
    source->gave_up = source->depth == MAX_INCLUDE_DEPTH || arrlen(source->paths) == MAX_CONF_FILES;
    if (source->gave_up) {
        return fail(error, "%s: past the limit of %d files, %d deep; does one include itself?", path, MAX_CONF_FILES,
                    MAX_INCLUDE_DEPTH);
    }
    if (!file_read(path, MAX_CONF_BYTES - source->bytes_read, content, error)) {
        return false;
    }
    source->bytes_read += content->size;
    return !memchr(content->data, '\0', content->size) ||
           fail(error, "%s: holds zero bytes, as UTF-16 does; save it as UTF-8 text", path);
}

static void read_file(source_t *source, const char *path, const place_t *included_at) {
    AUTO(bytes_free) bytes_t content = {0};
    AUTO_FREE char *error = NULL;
    if (source->gave_up) {
        return;
    }
    if (load(source, path, &content, &error)) {
        source->depth++;
        source_read_text(source, path, content.data);
        source->depth--;
    } else if (included_at) {
        findings_add_mistake(source->findings, *included_at, "cannot include %s", error);
    } else {
        place_t whole = {.file = path, .order = source->lines_read};
        findings_add_mistake(source->findings, whole, "%s", error + strlen(path) + strlen(": "));
    }
}

void source_read_file(source_t *source, const char *path) {
    read_file(source, path, NULL);
}

void source_clear(source_t *source) {
    texts_free(&source->paths);
    free(TAKE(source->cluster_name));
}
