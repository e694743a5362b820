#include "common/protocol/tres.h"

void tres_add(amount_t **tres, const char *name, int64_t count) {
    if (count) {
        amounts_add(tres, name, NULL, count);
    }
}

void tres_add_gres(amount_t **tres, const char *name, const char *type, int64_t count) {
    AUTO_FREE char *key = text_format("gres/%s", name);
    tres_add(tres, key, count);
    if (!text_is_empty(type)) {
        text_append(&key, ":%s", type);
        tres_add(tres, key, count);
    }
}

void tres_add_licenses(amount_t **tres, const char *licenses) {
    AUTO_AMOUNTS *amounts = licenses_of(licenses);
    EACH(license, amounts) {
        AUTO_FREE char *key = text_format("license/%s", license->name);
        tres_add(tres, key, license->count);
    }
}

void tres_add_share(amount_t **tres, const share_t *share) {
    tres_add(tres, TRES_CPU, arrlen(share->cpus));
    tres_add(tres, TRES_MEMORY, share->memory_mb);
    tres_add(tres, TRES_NODE, 1);
    EACH(gres, share->gres) {
        tres_add_gres(tres, gres->name, gres->type, gres->count);
    }
}

amount_t *job_allocated_tres(const job_t *job) {
    amount_t *tres = NULL;
    EACH(share, job->shares) {
        tres_add_share(&tres, share);
    }
    tres_add_licenses(&tres, job->shares ? job->request.licenses : NULL);
    tres_add(&tres, TRES_BILLING, job->billing);
    return tres;
}

static int compare_indices(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

int64_t *share_devices(const share_t *share, const char *name) {
    int64_t *indices = NULL;
    EACH(gres, share->gres) {
        if (!text_equal(gres->name, name)) {
            continue;
        }
        EACH(index, gres->indices) {
            arrput(indices, *index);
        }
    }
    array_sort(indices, compare_indices);
    return indices;
}
