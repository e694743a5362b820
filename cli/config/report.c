#include "cli/config/report.h"

#include <inttypes.h>
#include <string.h>

#include "common/conf/members.h"

enum { LINE_WIDTH = 100 };

static void print_partitions(const conf_t *conf, FILE *stream) {
    int width = (int)strlen("PARTITION");
    EACH(partition, conf->partitions) {
        width = MAX(width, (int)strlen(partition->name));
    }
    fprintf(stream, "%-*s %7s %9s\n", width, "PARTITION", "NODES", "CPUS");
    EACH(partition, conf->partitions) {
        AUTO_ARRAY size_t *members = NULL;
        AUTO_FREE char *error = NULL;
        members_in_file(conf, partition->nodes, &members, &error); // the reader has checked the names
        int64_t cpus = 0;
        EACH(member, members) {
            cpus += conf->nodes[*member].hardware.cpus;
        }
        fprintf(stream, "%-*s %7zu %9" PRId64 "%s\n", width, partition->name, arrlenu(members), cpus,
                partition->is_default ? "  default" : "");
    }
}

static bool is_key_with(const finding_t *finding, key_status_t status) {
    return finding->kind == FINDING_KEY && finding->status == status;
}

// Prints the names of the keys from `first` on that have its status and note.
static void print_names(const findings_t *findings, const finding_t *first, FILE *stream) {
    size_t column = 0;
    for (const finding_t *finding = first; finding <= &arrlast(findings->all); finding++) {
        if (!is_key_with(finding, first->status) || !text_equal(finding->text, first->text)) {
            continue;
        }
        if (column && column + strlen(finding->name) >= LINE_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        column += fprintf(stream, "%s%s", column ? " " : "  ", finding->name);
    }
    fputc('\n', stream);
}

static bool is_first_with_its_note(const findings_t *findings, const finding_t *finding) {
    for (const finding_t *earlier = findings->all; earlier < finding; earlier++) {
        if (is_key_with(earlier, finding->status) && text_equal(earlier->text, finding->text)) {
            return false;
        }
    }
    return true;
}

// Keys that need no action are grouped by their notes.
static void print_groups(const findings_t *findings, key_status_t status, const char *heading, FILE *stream) {
    EACH(finding, findings->all) {
        if (is_key_with(finding, status) && is_first_with_its_note(findings, finding)) {
            fputs(text_or(TAKE(heading), ""), stream);
            print_names(findings, finding, stream);
            if (finding->text) {
                fprintf(stream, "      (%s)\n", finding->text);
            }
        }
    }
}

static int64_t print_warnings(const findings_t *findings, finding_kind_t kind, const char *heading, FILE *stream) {
    int64_t count = 0;
    EACH(finding, findings->all) {
        if (finding->kind == kind && finding_is_warning(finding)) {
            AUTO_FREE char *description = finding_describe(finding);
            fprintf(stream, "%s  %s: %s\n", count++ ? "" : heading, finding->place, description);
        }
    }
    return count;
}

void report_print(const conf_t *conf, const findings_t *findings, FILE *stream) {
    print_partitions(conf, stream);
    print_groups(findings, KEY_HONOURED, "\nHonoured:\n", stream);
    print_groups(findings, KEY_NOT_NEEDED, "\nNot needed here:\n", stream);
    int64_t warnings = print_warnings(findings, FINDING_KEY, "\nNot supported:\n", stream);
    warnings += print_warnings(findings, FINDING_REMARK, "\nOther warnings:\n", stream);
    fprintf(stream, "\nCluster %s would start, with %zu node%s and %" PRId64 " warning%s.\n",
            conf->settings.node.cluster_name, arrlenu(conf->nodes), arrlen(conf->nodes) == 1 ? "" : "s", warnings,
            warnings == 1 ? "" : "s");
}
