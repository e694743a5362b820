#include "cli/show/gres.h"

#include <inttypes.h>

char *show_indices(const int64_t *indices) {
    AUTO_TEXTS char **runs = NULL;
    for (ptrdiff_t first = 0, last = 0; first < arrlen(indices); first = ++last) {
        while (last + 1 < arrlen(indices) && indices[last + 1] == indices[last] + 1) {
            last++;
        }
        arrput(runs, last > first ? text_format("%" PRId64 "-%" PRId64, indices[first], indices[last])
                                  : text_format("%" PRId64, indices[first]));
    }
    return texts_join(runs, ",");
}

char *show_gres_asked(const char *list) {
    AUTO_TEXTS char **items = text_split(list, ",");
    char *text = NULL;
    EACH(item, items) {
        bool has_prefix = text_starts_with(*item, "gres:") || text_starts_with(*item, "gres/");
        text_append(&text, "%s%s%s", text ? "," : "", has_prefix ? "" : "gres:", *item);
    }
    return text;
}

char *show_per_gpu(int64_t count) {
    return count ? text_format("gres:" GPU ":%" PRId64, count) : NULL;
}

static void add_kind(char **text, const char *name, const char *type) {
    text_append(text, "%s%s%s%s", *text ? "," : "", name, text_is_empty(type) ? "" : ":", text_or(type, ""));
}

static void add_count(char **text, const gres_share_t *gres, bool is_device) {
    AUTO_FREE char *indices = show_indices(gres->indices);
    text_append(text, ":%" PRId64, gres->count);
    if (is_device) {
        text_append(text, "(IDX:%s)", text_or(indices, "N/A"));
    }
}

char *show_gres_used(const node_row_t *row) {
    char *text = NULL;
    EACH(gres, row->allocated_gres) {
        add_kind(&text, gres->name, gres->type);
        add_count(&text, gres, gres->indices || text_equal(gres->name, GPU));
    }
    return text;
}

char *show_gres_of_share(const share_t *share) {
    char *text = NULL;
    EACH(gres, share->gres) {
        add_kind(&text, gres->name, gres->type);
        if (gres->indices) {
            add_count(&text, gres, true);
        } else {
            text_append(&text, "(CNT:%" PRId64 ")", gres->count);
        }
    }
    return text;
}

char *show_gres_of_job(const job_t *job) {
    AUTO_AMOUNTS *totals = NULL;
    EACH(share, job->shares) {
        EACH(gres, share->gres) {
            amounts_add(&totals, gres->name, gres->type, gres->count);
        }
    }
    char *text = NULL;
    EACH(total, totals) {
        add_kind(&text, total->name, total->type);
        text_append(&text, ":%" PRId64, total->count);
    }
    return text;
}
