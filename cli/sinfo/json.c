#include "cli/sinfo/json.h"

#include <ctype.h>

#include "cli/json/document.h"
#include "cli/show/node.h"
#include "cli/show/tres.h"

// From MIXED+DRAIN: "state": "mixed", "state_flags": ["DRAIN"]
static void write_state(document_t *document, const node_row_t *row) {
    const node_t *node = &row->node;
    AUTO_FREE char *shown = show_node_state(row);
    AUTO_TEXTS char **flags = text_split(shown, "+");
    AUTO_FREE char *base = flags[0];
    arrdel(flags, 0);
    for (char *letter = base; *letter; letter++) {
        *letter = (char)tolower(*letter);
    }
    document_text(document, "state", base);
    document_texts(document, "state_flags", flags);
    document_text(document, "reason", node->reason);
    document_time(document, "reason_changed_at", node->reason_time_ms);
    if (node->reason_time_ms) {
        document_text(document, "reason_set_by_user", node->reason_user);
    } else {
        document_literal(document, "reason_set_by_user", "null");
    }
    document_text(document, "comment", node->comment);
    document_text(document, "extra", node->extra);
}

static void write_host(document_t *document, const node_t *node) {
    const agent_info_t *agent = &node->agent;
    document_text(document, "name", node->spec.name);
    document_text(document, "address", show_node_host(node));
    document_text(document, "hostname", show_node_host(node));
    document_text(document, "architecture", agent->architecture);
    document_text(document, "operating_system", agent->system);
    document_time(document, "boot_time", agent->boot_time_ms);
    document_time(document, "slurmd_start_time", agent->start_time_ms);
    document_text(document, "slurmd_version", agent->version);
}

static void write_hardware(document_t *document, const node_t *node) {
    const hardware_t *hardware = &node->spec.hardware;
    document_number(document, "cpus", hardware->cpus);
    document_number(document, "boards", hardware->boards);
    document_number(document, "sockets", hardware->sockets);
    document_number(document, "cores", hardware->cores_per_socket);
    document_number(document, "threads", hardware->threads_per_core);
    document_number(document, "real_memory", hardware->memory_mb);
    document_number(document, "temporary_disk", hardware->tmp_disk_mb);
    document_text(document, "gres", node->spec.gres);
    document_owned_text(document, "features", texts_join(node->features, ","));
    document_owned_text(document, "active_features", texts_join(node->active_features, ","));
    document_number(document, "weight", node->weight);
}

static void write_use(document_t *document, const node_row_t *row) {
    const hardware_t *hardware = &row->node.spec.hardware;
    document_texts(document, "partitions", row->partitions);
    document_number(document, "alloc_cpus", row->allocated_cpus);
    document_number(document, "idle_cpus", MAX(0, hardware->cpus - row->allocated_cpus));
    document_number(document, "alloc_memory", row->allocated_memory_mb);
    document_number(document, "free_memory", row->free_memory_mb);
    document_number(document, "cpu_load", row->load_hundredths);
    document_time(document, "last_busy", row->last_busy_time_ms);
    document_text(document, "gres_used", "");
    tres_t configured = {.cpus = hardware->cpus, .memory_mb = hardware->memory_mb, .billing = hardware->cpus};
    document_owned_text(document, "tres", show_tres(configured));
    if (row->allocated_cpus || row->allocated_memory_mb) {
        tres_t allocated = {.cpus = row->allocated_cpus, .memory_mb = row->allocated_memory_mb};
        document_owned_text(document, "tres_used", show_tres(allocated));
    } else {
        document_literal(document, "tres_used", "null");
    }
    document_number(document, "tres_weighted", row->allocated_cpus);
}

// Readers index these keys without asking whether they are there.
static void write_what_jitney_lacks(document_t *document) {
    document_constants(document, "burstbuffer_network_address mcs_label", "\"\"");
    document_constants(document, "cpu_binding port", "0");
    document_text(document, "gres_drained", "N/A");
    document_text(document, "next_state_after_reboot", "invalid");
    document_literal(document, "next_state_after_reboot_flags", "[]");
    document_literal(document, "owner", "null");
}

void nodes_print_json(const node_row_t **nodes, FILE *stream) {
    document_t document = document_begin_live(stream, "nodes");
    EACH(row, nodes) {
        document_open_object(&document, NULL);
        write_host(&document, &(*row)->node);
        write_state(&document, *row);
        write_hardware(&document, &(*row)->node);
        write_use(&document, *row);
        write_what_jitney_lacks(&document);
        document_close(&document);
    }
    document_end(&document);
}
