// partition.list
#include "common/protocol/tres.h"
#include "controller/requests/call.h"

bool handle_partition_list(call_t *call, const nothing_t *request, partition_listing_t *reply) {
    if (!call_check_privacy(call, PRIVATE_PARTITIONS)) {
        return false;
    }
    EACH_PARTITION(partition, call->cluster) {
        partition_row_t row = {
            .partition = partition_copy(&partition->story.current),
            .node_list = nodes_fold(partition->nodes),
            .node_count = arrlen(partition->nodes),
            .billing = amounts_count(partition->tres, TRES_BILLING, NULL),
            .preempt_mode =
                preempt_mode_show(&call->cluster->conf.settings.scheduling, partition->story.current.preempt_mode),
            .visible = call_sees_partition(call, &partition->story.current),
        };
        EACH(node, partition->nodes) {
            row.cpu_count += (*node)->record.spec.hardware.cpus;
            row.memory_mb += (*node)->record.spec.hardware.memory_mb;
            EACH(kind, (*node)->ledger.kinds) {
                amounts_add(&row.gres, kind->name, kind->type, kind->count);
            }
        }
        arrput(reply->rows, row);
    }
    return true;
}
