#include "controller/state/billing.h"

#include "common/limits.h"
#include "common/notation/weights.h"
#include "common/protocol/tres.h"
#include "controller/state/partitions.h"

// Under MAX_TRES, a job pays for the one resource of its nodes of which it takes the most.
static bool competes(const char *tres, int64_t flags) {
    if (text_starts_with(tres, "gres/")) {
        return (flags & PRIORITY_MAX_TRES) && !(flags & PRIORITY_MAX_TRES_GRES);
    }
    return (flags & (PRIORITY_MAX_TRES | PRIORITY_MAX_TRES_GRES)) && !text_starts_with(tres, "license/");
}

double billing_of(const cluster_t *cluster, const partition_t *partition, const amount_t *tres) {
    if (!partition || text_is_empty(partition->billing_weights)) {
        return (double)amounts_count(tres, TRES_CPU, NULL);
    }
    AUTO_WEIGHTS *weights = weights_of(partition->billing_weights);
    double sum = 0;
    double largest = 0;
    EACH(weight, weights) {
        bool is_itself = text_equal(weight->tres, TRES_BILLING);
        double cost = is_itself ? 0 : weight->value * (double)amounts_count(tres, weight->tres, NULL);
        if (competes(weight->tres, cluster->conf.settings.priority.flags)) {
            largest = MAX(largest, cost);
        } else {
            sum += cost;
        }
    }
    return MIN(sum + largest, (double)MAX_AMOUNT);
}

int64_t billing_count(const cluster_t *cluster, const partition_t *partition, const amount_t *tres) {
    return (int64_t)billing_of(cluster, partition, tres);
}

void billing_add(const cluster_t *cluster, const partition_t *partition, amount_t **tres) {
    tres_add(tres, TRES_BILLING, billing_count(cluster, partition, *tres));
}

static void sum_up(const cluster_t *cluster, node_entry_t *const *nodes, amount_t **tres) {
    amounts_free(tres);
    int64_t cpus = 0;
    int64_t memory_mb = 0;
    EACH(node, nodes) {
        const node_spec_t *spec = &(*node)->record.spec;
        cpus += spec->hardware.cpus;
        memory_mb += spec->hardware.memory_mb;
        EACH(kind, spec->resources) {
            tres_add_gres(tres, kind->name, kind->type, kind->count);
        }
    }
    tres_add(tres, TRES_CPU, cpus);
    tres_add(tres, TRES_MEMORY, memory_mb);
    tres_add(tres, TRES_NODE, arrlen(nodes));
    EACH(license, cluster->conf.settings.licenses) {
        AUTO_FREE char *name = text_format("license/%s", license->name);
        tres_add(tres, name, license->count);
    }
}

void totals_gather(cluster_t *cluster) {
    sum_up(cluster, cluster->nodes.all, &cluster->tres);
    EACH_PARTITION(partition, cluster) {
        sum_up(cluster, partition->nodes, &partition->tres);
        billing_add(cluster, &partition->story.current, &partition->tres);
    }
}

char **totals_names(const cluster_t *cluster) {
    char **names = text_split("cpu mem energy node billing fs/disk vmem pages", " ");
    EACH(amount, cluster->tres) {
        if (!texts_contain(names, amount->name)) {
            arrput(names, text_copy(amount->name));
        }
    }
    return names;
}
