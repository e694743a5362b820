// scontrol show node
#include <inttypes.h>

#include "cli/scontrol/sheet.h"
#include "cli/scontrol/show.h"
#include "cli/show/gres.h"
#include "cli/show/node.h"
#include "cli/show/tres.h"
#include "common/notation/hostlist.h"
#include "common/protocol/tres.h"

#define LOAD_ERROR "slurm_load_node error: "

static bool has_registered(const node_t *node) {
    return !text_is_empty(node->agent.version);
}

static void print_processors(sheet_t *sheet, const node_row_t *row) {
    const node_t *node = &row->node;
    const hardware_t *hardware = &node->spec.hardware;
    sheet_line(sheet, "NodeName=%s", node->spec.name);
    if (has_registered(node)) {
        sheet_add(sheet, "Arch=%s", text_or(node->agent.architecture, ABSENT));
    }
    sheet_add(sheet, "CoresPerSocket=%" PRId64 " ", hardware->cores_per_socket);
    AUTO_FREE char *load = text_format("%.2f", (double)row->load_hundredths / 100);
    sheet_line(sheet, "CPUAlloc=%" PRId64 " CPUEfctv=%" PRId64 " CPUTot=%" PRId64 " CPULoad=%s", row->allocated_cpus,
               hardware->cpus, hardware->cpus, row->responding ? load : "N/A");
    sheet_line(sheet, "AvailableFeatures=%s", sheet_list(sheet, node->features, ABSENT));
    sheet_line(sheet, "ActiveFeatures=%s", sheet_list(sheet, node->active_features, ABSENT));
    sheet_line(sheet, "Gres=%s", text_or(node->spec.gres, ABSENT));
}

static void print_host(sheet_t *sheet, const node_row_t *row) {
    const node_t *node = &row->node;
    const hardware_t *hardware = &node->spec.hardware;
    const char *host = show_node_host(node);
    sheet_line(sheet, "NodeAddr=%s NodeHostName=%s", host, host);
    if (has_registered(node)) {
        sheet_add(sheet, "Version=%s", node->agent.version);
        sheet_line(sheet, "OS=%s ", text_or(node->agent.system, ABSENT));
    }
    sheet_line(sheet, "RealMemory=%" PRId64 " AllocMem=%" PRId64 " FreeMem=%s Sockets=%" PRId64 " Boards=%" PRId64,
               hardware->memory_mb, row->allocated_memory_mb,
               row->responding ? sheet_number(sheet, row->free_memory_mb, "0") : "N/A", hardware->sockets,
               hardware->boards);
    if (node->spec.reserved_memory_mb) {
        sheet_line(sheet, "MemSpecLimit=%" PRId64, node->spec.reserved_memory_mb);
    }
}

static void print_use(sheet_t *sheet, const node_row_t *row) {
    const node_t *node = &row->node;
    const hardware_t *hardware = &node->spec.hardware;
    sheet_line(
        sheet, "State=%s ThreadsPerCore=%" PRId64 " TmpDisk=%" PRId64 " Weight=%" PRId64 " Owner=N/A MCS_label=N/A",
        sheet_keep(sheet, show_node_state(row)), hardware->threads_per_core, hardware->tmp_disk_mb, node->weight);
    if (arrlen(row->partitions)) {
        sheet_line(sheet, "Partitions=%s ", sheet_list(sheet, row->partitions, ""));
    }
    sheet_line(sheet, "BootTime=%s SlurmdStartTime=%s", sheet_time(sheet, node->agent.boot_time_ms, "None"),
               sheet_time(sheet, node->agent.start_time_ms, "None"));
    sheet_line(sheet, "LastBusyTime=%s", sheet_time(sheet, row->last_busy_time_ms, "Unknown"));
    AUTO_AMOUNTS *all_gres = NULL;
    EACH(kind, node->spec.resources) {
        tres_add_gres(&all_gres, kind->name, kind->type, kind->count);
    }
    AUTO_AMOUNTS *held_gres = NULL;
    EACH(held, row->allocated_gres) {
        tres_add_gres(&held_gres, held->name, held->type, held->count);
    }
    tres_t configured = {
        .cpus = hardware->cpus, .memory_mb = hardware->memory_mb, .billing = hardware->cpus, .others = all_gres};
    tres_t allocated = {.cpus = row->allocated_cpus, .memory_mb = row->allocated_memory_mb, .others = held_gres};
    sheet_line(sheet, "CfgTRES=%s", sheet_keep(sheet, show_tres(configured)));
    sheet_line(sheet, "AllocTRES=%s", sheet_keep(sheet, show_tres(allocated)));
    sheet_line(sheet, "CapWatts=n/a");
    sheet_line(sheet, "CurrentWatts=0 AveWatts=0");
    sheet_line(sheet, "ExtSensorsJoules=n/s ExtSensorsWatts=0 ExtSensorsTemp=n/s");
}

static void print_containment(sheet_t *sheet, const means_t *means) {
    const char *cores = means->affinity ? "affinity" : "none";
    const char *memory = means->loose_memory ? "none" : "sampled";
    sheet_line(sheet, "Tracking=%s CoreLimit=%s MemoryLimit=%s DeviceLimit=%s", means->cgroup ? "cgroup" : "subreaper",
               means->cpuset ? "cpuset" : cores, means->memory ? "cgroup" : memory, means->devices ? "cgroup" : "none");
}

static void print_notes(sheet_t *sheet, const node_t *node) {
    if (!text_is_empty(node->reason)) {
        sheet_line(sheet, "Reason=%s", node->reason);
        if (node->reason_time_ms) {
            sheet_add(sheet, "[%s@%s]", text_or(node->reason_user, sheet_number(sheet, node->reason_uid, "root")),
                      sheet_time(sheet, node->reason_time_ms, ""));
        }
    }
    if (!text_is_empty(node->comment)) {
        sheet_line(sheet, "Comment=%s", node->comment);
    }
    if (!text_is_empty(node->extra)) {
        sheet_line(sheet, "Extra=%s", node->extra);
    }
}

static void print_node(const session_t *session, const node_row_t *row) {
    AUTO_SHEET sheet = {.one_line = session->one_line};
    print_processors(&sheet, row);
    if (session->details) {
        sheet_line(&sheet, "GresDrain=N/A");
    }
    if (session->details && row->allocated_gres) {
        sheet_line(&sheet, "GresUsed=%s", sheet_keep(&sheet, show_gres_used(row)));
    }
    print_host(&sheet, row);
    print_use(&sheet, row);
    if (has_registered(&row->node) && !row->node.agent.pretend) {
        print_containment(&sheet, &row->containment);
    }
    print_notes(&sheet, &row->node);
}

// A node is hidden if it is in partitions, and all of those are.
static bool is_hidden(const node_row_t *node, const partition_listing_t *partitions) {
    ptrdiff_t hidden = 0;
    EACH(row, partitions->rows) {
        hidden += !row->visible && texts_contain(node->partitions, row->partition.name);
    }
    return hidden && hidden == arrlen(node->partitions);
}

static bool show_every_node(session_t *session) {
    AUTO_RECORD(node_listing) listing = {0};
    AUTO_RECORD(partition_listing) partitions = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_node_list(session->client, &(node_query_t){0}, &listing, &problem) ||
        (!session->all && !client_partition_list(session->client, NULL, &partitions, &problem))) {
        return reject_problem(session, LOAD_ERROR, &problem);
    }
    bool shown = false;
    EACH(row, listing.rows) {
        if (!is_hidden(row, &partitions) && (session->future || !row->node.future)) {
            print_node(session, row);
            shown = true;
        }
    }
    return shown || report_none(session, "nodes");
}

static bool print_named_nodes(const session_t *session, char *const *names, const node_listing_t *listing) {
    struct {
        char *key;
        const node_row_t *value;
    } *by_name = NULL;
    EACH(row, listing->rows) {
        shput(by_name, row->node.spec.name, row);
    }
    bool good = true;
    EACH(name, names) {
        const node_row_t *row = shget(by_name, *name);
        if (row) {
            print_node(session, row);
        } else {
            good = report_missing(session, "Node", *name);
        }
    }
    shfree(by_name);
    return good;
}

bool show_nodes(session_t *session, const char *name) {
    if (text_is_empty(name)) {
        return show_every_node(session);
    }
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    if (!hostlist_expand(name, &names, &error)) {
        reject(ERROR_LEAD "%s", error);
        return reject("unable to parse node list %s", name);
    }
    AUTO_RECORD(node_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_node_list(session->client, &(node_query_t){.nodes = (char *)name}, &listing, &problem)) {
        return reject_problem(session, LOAD_ERROR, &problem);
    }
    return print_named_nodes(session, names, &listing);
}
