// scontrol show partition
#include <inttypes.h>

#include "cli/scontrol/sheet.h"
#include "cli/scontrol/show.h"
#include "cli/show/tres.h"
#include "common/protocol/tres.h"

#define NO_LIMIT "UNLIMITED"

static const char *yes_or_no(bool value) {
    return value ? "YES" : "NO";
}

// A list of those allowed overrules a list of those denied.
static void add_access(sheet_t *sheet, const char *subject, char *const *allowed, char *const *denied) {
    bool denies = arrlen(denied) && !arrlen(allowed);
    sheet_add(sheet, "%s%s=%s", denies ? "Deny" : "Allow", subject,
              sheet_list(sheet, denies ? denied : allowed, "ALL"));
}

static const char *memory_rule(sheet_t *sheet, memory_rule_t rule) {
    return sheet_keep(sheet, text_format("MemPer%s=%s", rule.per_cpu_mb ? "CPU" : "Node",
                                         sheet_number(sheet, MAX(rule.per_cpu_mb, rule.per_node_mb), NO_LIMIT)));
}

static const char *sharing(sheet_t *sheet, const partition_t *partition) {
    const char *name = sharing_name(partition->sharing);
    bool counted = partition->sharing == SHARING_YES || partition->sharing == SHARING_FORCE;
    return counted ? sheet_keep(sheet, text_format("%s:%" PRId64, name, partition->sharing_count)) : name;
}

static const char *over_time(sheet_t *sheet, const partition_t *partition) {
    if (!partition->has_over_time_limit) {
        return "NONE";
    }
    return partition->over_time_limit_minutes < 0 ? NO_LIMIT
                                                  : sheet_number(sheet, partition->over_time_limit_minutes, "0");
}

static const char *job_defaults(sheet_t *sheet, const partition_t *partition) {
    AUTO_TEXTS char **defaults = NULL;
    if (partition->default_cpus_per_gpu) {
        arrput(defaults, text_format("DefCpuPerGPU=%" PRId64, partition->default_cpus_per_gpu));
    }
    if (partition->default_memory_per_gpu_mb) {
        arrput(defaults, text_format("DefMemPerGPU=%" PRId64, partition->default_memory_per_gpu_mb));
    }
    return sheet_list(sheet, defaults, ABSENT);
}

static void print_partition(const session_t *session, const partition_row_t *row) {
    const partition_t *partition = &row->partition;
    AUTO_SHEET paper = {.one_line = session->one_line};
    sheet_t *sheet = &paper;
    sheet_line(sheet, "PartitionName=%s", partition->name);
    sheet_line(sheet, "AllowGroups=%s", sheet_list(sheet, partition->allow_groups, "ALL"));
    add_access(sheet, "Accounts", partition->allow_accounts, partition->deny_accounts);
    add_access(sheet, "Qos", partition->allow_qos, partition->deny_qos);
    sheet_line(sheet, "AllocNodes=ALL");
    if (!text_is_empty(partition->alternate)) {
        sheet_add(sheet, "Alternate=%s", partition->alternate);
    }
    sheet_add(sheet, "Default=%s QoS=N/A", yes_or_no(partition->is_default));
    sheet_line(sheet, "DefaultTime=%s DisableRootJobs=%s ExclusiveUser=NO GraceTime=%" PRId64 " Hidden=%s",
               sheet_minutes(sheet, partition->default_time_minutes, "NONE"), yes_or_no(partition->disable_root_jobs),
               partition->grace_time_s, yes_or_no(partition->hidden));
    sheet_line(sheet, "MaxNodes=%s MaxTime=%s MinNodes=%" PRId64 " LLN=%s MaxCPUsPerNode=%s",
               sheet_number(sheet, partition->max_nodes, NO_LIMIT),
               sheet_minutes(sheet, partition->max_time_minutes, NO_LIMIT), partition->min_nodes,
               yes_or_no(partition->least_loaded), sheet_number(sheet, partition->max_cpus_per_node, NO_LIMIT));
    sheet_line(sheet, "Nodes=%s", text_or(row->node_list, ABSENT));
    sheet_line(sheet, "PriorityJobFactor=%" PRId64 " PriorityTier=%" PRId64 " RootOnly=%s ReqResv=%s OverSubscribe=%s",
               partition->priority_job_factor, partition->priority_tier, yes_or_no(partition->root_only),
               yes_or_no(partition->needs_reservation), sharing(sheet, partition));
    sheet_line(sheet, "OverTimeLimit=%s PreemptMode=%s", over_time(sheet, partition),
               text_or(row->preempt_mode, "OFF"));
    sheet_line(sheet, "State=%s TotalCPUs=%" PRId64 " TotalNodes=%" PRId64 " SelectTypeParameters=NONE",
               partition_state_name(partition->state), row->cpu_count, row->node_count);
    sheet_line(sheet, "JobDefaults=%s", job_defaults(sheet, partition));
    sheet_line(sheet, "Def%s Max%s", memory_rule(sheet, partition->default_memory),
               memory_rule(sheet, partition->max_memory));
    AUTO_AMOUNTS *gres = NULL;
    EACH(kind, row->gres) {
        tres_add_gres(&gres, kind->name, kind->type, kind->count);
    }
    AUTO_FREE char *tres = show_tres((tres_t){.cpus = row->cpu_count,
                                              .memory_mb = row->memory_mb,
                                              .nodes = row->node_count,
                                              .billing = row->cpu_count,
                                              .others = gres});
    sheet_line(sheet, "TRES=%s", text_or(tres, ABSENT));
}

bool show_partitions(session_t *session, const char *name) {
    AUTO_RECORD(partition_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_partition_list(session->client, NULL, &listing, &problem)) {
        return reject_problem(session, "slurm_load_partitions error: ", &problem);
    }
    bool shown = false;
    EACH(row, listing.rows) {
        if ((row->visible || session->all) && (!name || text_equal(row->partition.name, name))) {
            print_partition(session, row);
            shown = true;
        }
    }
    return shown || (name ? report_missing(session, "Partition", name) : report_none(session, "partitions"));
}
