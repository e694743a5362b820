#include "common/conf/findings.h"

#include <inttypes.h>

#include "common/limits.h"

void findings_clear(findings_t *findings) {
    EACH(finding, findings->all) {
        free(finding->place);
        free(finding->name);
        free(finding->text);
    }
    arrfree(findings->all);
    findings->mistake_count = 0;
}

static finding_t *add(findings_t *findings, finding_kind_t kind, place_t place) {
    finding_t finding = {.kind = kind, .place = text_printable(place.file), .order = place.order};
    if (place.line) {
        text_append(&finding.place, ":%" PRId64, place.line);
    }
    arrput(findings->all, finding);
    return &arrlast(findings->all);
}

void findings_add_key(findings_t *findings, place_t place, const char *name, key_status_t status, const char *note) {
    EACH(known, findings->all) {
        if (known->name && known->status == status && text_equal(known->name, name) && text_equal(known->text, note)) {
            known->repeats++;
            return;
        }
    }
    finding_t *finding = add(findings, FINDING_KEY, place);
    finding->status = status;
    finding->name = text_printable(name);
    finding->text = text_copy(note);
}

__attribute__((format(printf, 4, 0))) static void add_message(findings_t *findings, finding_kind_t kind, place_t place,
                                                              const char *format, va_list arguments) {
    AUTO_FREE char *message = text_format_list(format, arguments);
    add(findings, kind, place)->text = text_printable(message);
}

void findings_add_remark(findings_t *findings, place_t place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_message(findings, FINDING_REMARK, place, format, arguments);
    va_end(arguments);
}

void findings_add_mistake(findings_t *findings, place_t place, const char *format, ...) {
    if (++findings->mistake_count > MAX_CONF_MISTAKES) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    add_message(findings, FINDING_MISTAKE, place, format, arguments);
    va_end(arguments);
}

// glibc's qsort may be unstable, so findings about one place are ordered by their words.
static int compare_findings(const void *left, const void *right) {
    const finding_t *a = left;
    const finding_t *b = right;
    return a->order != b->order ? COMPARE(a->order, b->order)
                                : strcmp(text_or(a->name, a->text), text_or(b->name, b->text));
}

void findings_sort(findings_t *findings) {
    array_sort(findings->all, compare_findings);
}

bool finding_is_warning(const finding_t *finding) {
    return finding->kind == FINDING_REMARK || (finding->kind == FINDING_KEY && finding->status == KEY_UNSUPPORTED);
}

char *finding_describe(const finding_t *finding) {
    if (finding->kind != FINDING_KEY) {
        return text_copy(finding->text);
    }
    return text_format("%s is %s%s%s", finding->name, key_status_name(finding->status), finding->text ? ": " : "",
                       text_or(finding->text, ""));
}
