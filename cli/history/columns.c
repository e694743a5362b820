#include "cli/history/columns.h"

#include "cli/history/cells.h"
#include "cli/history/usage_cells.h"
#include "cli/table/ruled.h"
#include "common/protocol/tres.h"

#define FIELD(name, usual_width) .names = #name, .heading = #name, .width = (usual_width)
#define READ(reader, paths) .read = history_read_##reader, .needs = (paths)
#define MEMBER(reader, path) READ(reader, #path), .offset = offsetof(history_row_t, path)
#define TEXT(path) MEMBER(text, path)
#define NUMBER(path) MEMBER(number, path), .overflows = true
#define SPAN(reader, paths) READ(reader, paths), .overflows = true
#define COUNT(reader, tres) READ(reader, ENTRY_TRES_NEEDS), .otherwise = (tres), .overflows = true
#define MEASURE(what, aspect) READ(measure, MEASURE_NEEDS), .role = USAGE_ROLE(what, aspect)
#define MEASURES(first, aspect) READ(measures, MEASURE_NEEDS), .role = USAGE_ROLE(first, aspect)
#define ALWAYS(text) .read = column_read_constant, .otherwise = (text)
#define OF_JOB(text) .read = history_read_constant, .otherwise = (text)

#define CPU_TIME_NEEDS ENTRY_TIME_NEEDS " " ENTRY_TRES_NEEDS
#define CPU_WAIT_NEEDS ENTRY_WAIT_NEEDS " requested"
#define LIMIT_NEEDS "job.request.time_limit_minutes has_partition_limit"
#define MEASURE_NEEDS ENTRY_USAGE_NEEDS " steps.parts.ranks steps.parts.share.node"

// A name that is cut short means the first that it begins.
static const column_t columns[] = {
    {FIELD(Account, 10), READ(account, "job.uid job.request.account")},
    {FIELD(AdminComment, 15), TEXT(job.admin_comment)},
    {FIELD(AllocCPUS, 10), COUNT(count, TRES_CPU)},
    {FIELD(AllocNodes, 10), COUNT(allocated_count, TRES_NODE)},
    {FIELD(AllocTRES, 10), READ(allocated, ENTRY_TRES_NEEDS)},
    {FIELD(AssocID, 7), MEMBER(shared_number, job.association_id)},
    {FIELD(AveCPU, 10), MEASURE(OF_CPU, AVERAGE)},
    {FIELD(AveCPUFreq, 10), ALWAYS("")},
    {FIELD(AveDiskRead, 14), MEASURE(OF_READING, AVERAGE)},
    {FIELD(AveDiskWrite, 14), MEASURE(OF_WRITING, AVERAGE)},
    {FIELD(AvePages, 10), MEASURE(OF_PAGES, AVERAGE)},
    {FIELD(AveRSS, 10), MEASURE(OF_MEMORY, AVERAGE)},
    {FIELD(AveVMSize, 10), MEASURE(OF_ADDRESS_SPACE, AVERAGE)},
    {FIELD(BlockID, 16), ALWAYS("")},
    {FIELD(Cluster, 10), READ(cluster, "")},
    {FIELD(Comment, 14), TEXT(job.request.comment)},
    {FIELD(Constraints, 19), TEXT(job.request.features)},
    {FIELD(ConsumedEnergy, 14), ALWAYS("0")},
    {FIELD(ConsumedEnergyRaw, 17), ALWAYS("0")},
    {FIELD(Container, 19), ALWAYS("")},
    {FIELD(CPUTime, 10), SPAN(cpu_time, CPU_TIME_NEEDS)},
    {FIELD(CPUTimeRAW, 10), SPAN(cpu_time, CPU_TIME_NEEDS), .role = RAW},
    {FIELD(DBIndex, -10), MEMBER(shared_number, job.id)},
    {FIELD(DerivedExitCode, 15), READ(derived_exit_code, "job.derived_exit_code job.derived_exit_signal")},
    {FIELD(Elapsed, 10), SPAN(elapsed, ENTRY_TIME_NEEDS)},
    {FIELD(ElapsedRaw, 10), SPAN(elapsed, ENTRY_TIME_NEEDS), .role = RAW},
    {FIELD(Eligible, 19), READ(eligible, ENTRY_WAIT_NEEDS)},
    {FIELD(End, 19), READ(end, ENTRY_TIME_NEEDS)},
    {FIELD(ExitCode, 8), READ(exit_code, ENTRY_ENDING_NEEDS)},
    {FIELD(Flags, 19), READ(flags, "job.shares.node job.backfilled")},
    {FIELD(GID, 6), NUMBER(job.gid)},
    {FIELD(Group, 9), TEXT(job.group)},
    {FIELD(JobID, -12), READ(id, "")},
    {FIELD(JobIDRaw, -12), READ(raw_id, "")},
    {FIELD(JobName, 10), READ(name, "job.request.name steps.request.name")},
    {FIELD(Layout, 9), READ(layout, "steps.wishes.distribution")},
    {FIELD(MaxDiskRead, 12), MEASURE(OF_READING, MOST)},
    {FIELD(MaxDiskReadNode, 15), MEASURE(OF_READING, MOST_NODE)},
    {FIELD(MaxDiskReadTask, 15), MEASURE(OF_READING, MOST_TASK)},
    {FIELD(MaxDiskWrite, 12), MEASURE(OF_WRITING, MOST)},
    {FIELD(MaxDiskWriteNode, 16), MEASURE(OF_WRITING, MOST_NODE)},
    {FIELD(MaxDiskWriteTask, 16), MEASURE(OF_WRITING, MOST_TASK)},
    {FIELD(MaxPages, 8), MEASURE(OF_PAGES, MOST)},
    {FIELD(MaxPagesNode, 12), MEASURE(OF_PAGES, MOST_NODE)},
    {FIELD(MaxPagesTask, 14), MEASURE(OF_PAGES, MOST_TASK)},
    {FIELD(MaxRSS, 10), MEASURE(OF_MEMORY, MOST)},
    {FIELD(MaxRSSNode, 10), MEASURE(OF_MEMORY, MOST_NODE)},
    {FIELD(MaxRSSTask, 10), MEASURE(OF_MEMORY, MOST_TASK)},
    {FIELD(MaxVMSize, 10), MEASURE(OF_ADDRESS_SPACE, MOST)},
    {FIELD(MaxVMSizeNode, 14), MEASURE(OF_ADDRESS_SPACE, MOST_NODE)},
    {FIELD(MaxVMSizeTask, 14), MEASURE(OF_ADDRESS_SPACE, MOST_TASK)},
    {FIELD(McsLabel, 12), ALWAYS("")},
    {FIELD(MinCPU, 10), MEASURE(OF_CPU, LEAST)},
    {FIELD(MinCPUNode, 10), MEASURE(OF_CPU, LEAST_NODE)},
    {FIELD(MinCPUTask, 10), MEASURE(OF_CPU, LEAST_TASK)},
    {FIELD(NCPUS, 10), COUNT(count, TRES_CPU)},
    {FIELD(NNodes, 8), COUNT(count, TRES_NODE)},
    {FIELD(NodeList, 15), READ(nodes, "node_list steps.parts.share.node")},
    {FIELD(NTasks, 8), READ(tasks, "steps.parts.share.tasks")},
    {FIELD(Partition, 10), READ(partition, "job.partition job.request.partition")},
    {FIELD(Priority, 10), NUMBER(priority)},
    {FIELD(QOS, 10), READ(qos, "job.request.qos")},
    {FIELD(QOSRAW, 6), NUMBER(qos_id)},
    {FIELD(Reason, 22), TEXT(reason)},
    {FIELD(ReqCPUFreq, 10), ALWAYS("Unknown")},
    {FIELD(ReqCPUFreqGov, 13), ALWAYS("Unknown")},
    {FIELD(ReqCPUFreqMax, 13), ALWAYS("Unknown")},
    {FIELD(ReqCPUFreqMin, 13), ALWAYS("Unknown")},
    {FIELD(ReqCPUS, 8), COUNT(requested_count, TRES_CPU)},
    {FIELD(ReqMem, 10), READ(requested_memory, "requested")},
    {FIELD(ReqNodes, 8), COUNT(requested_count, TRES_NODE)},
    {FIELD(ReqTRES, 10), MEMBER(tres, requested)},
    {FIELD(Reservation, 20), READ(reservation, "job.shares.node job.reservation job.request.reservation")},
    {FIELD(ReservationId, 8), ALWAYS("")},
    {FIELD(Reserved, 10), SPAN(wait, ENTRY_WAIT_NEEDS)},
    {FIELD(ResvCPU, 10), SPAN(cpu_wait, CPU_WAIT_NEEDS)},
    {FIELD(ResvCPURAW, 10), SPAN(cpu_wait, CPU_WAIT_NEEDS), .role = RAW},
    {FIELD(Start, 19), READ(start, ENTRY_TIME_NEEDS)},
    {FIELD(State, 10), READ(state, ENTRY_ENDING_NEEDS " " ENTRY_TIME_NEEDS)},
    {FIELD(Submit, 19), READ(submit, "job.submit_time_ms steps.start_time_ms")},
    {FIELD(SubmitLine, 20), READ(command_line, "command_line steps.request.command steps.request.arguments")},
    {FIELD(Suspended, 10), SPAN(suspended, ENTRY_TIME_NEEDS)},
    {FIELD(SystemComment, 15), TEXT(job.failure)},
    {FIELD(SystemCPU, 10), READ(system_cpu, ENTRY_USAGE_NEEDS)},
    {FIELD(Timelimit, 10), READ(time_limit, LIMIT_NEEDS)},
    {FIELD(TimelimitRaw, 10), READ(time_limit, LIMIT_NEEDS), .role = RAW},
    {FIELD(TotalCPU, 10), READ(total_cpu, ENTRY_USAGE_NEEDS)},
    {FIELD(TRESUsageInAve, 14), MEASURES(OF_CPU, AVERAGE)},
    {FIELD(TRESUsageInMax, 14), MEASURES(OF_CPU, MOST)},
    {FIELD(TRESUsageInMaxNode, 18), MEASURES(OF_CPU, MOST_NODE)},
    {FIELD(TRESUsageInMaxTask, 18), MEASURES(OF_CPU, MOST_TASK)},
    {FIELD(TRESUsageInMin, 14), MEASURES(OF_CPU, LEAST)},
    {FIELD(TRESUsageInMinNode, 18), MEASURES(OF_CPU, LEAST_NODE)},
    {FIELD(TRESUsageInMinTask, 18), MEASURES(OF_CPU, LEAST_TASK)},
    {FIELD(TRESUsageInTot, 14), MEASURES(OF_CPU, TOTAL)},
    {FIELD(TRESUsageOutAve, 15), MEASURES(OF_WRITING, AVERAGE)},
    {FIELD(TRESUsageOutMax, 15), MEASURES(OF_WRITING, MOST)},
    {FIELD(TRESUsageOutMaxNode, 19), MEASURES(OF_WRITING, MOST_NODE)},
    {FIELD(TRESUsageOutMaxTask, 19), MEASURES(OF_WRITING, MOST_TASK)},
    {FIELD(TRESUsageOutMin, 15), MEASURES(OF_WRITING, LEAST)},
    {FIELD(TRESUsageOutMinNode, 19), MEASURES(OF_WRITING, LEAST_NODE)},
    {FIELD(TRESUsageOutMinTask, 19), MEASURES(OF_WRITING, LEAST_TASK)},
    {FIELD(TRESUsageOutTot, 15), MEASURES(OF_WRITING, TOTAL)},
    {FIELD(UID, 6), NUMBER(job.uid)},
    {FIELD(User, 9), TEXT(job.user)},
    {FIELD(UserCPU, 10), READ(user_cpu, ENTRY_USAGE_NEEDS)},
    {FIELD(WCKey, 10), TEXT(job.request.wckey)},
    {FIELD(WCKeyID, 10), OF_JOB("0")},
    {FIELD(WorkDir, 20), TEXT(job.request.work_dir)},
};

static const column_t later_columns[] = {
    {FIELD(Extra, 10), ALWAYS("")},
    {FIELD(Licenses, 10), TEXT(job.request.licenses)},
    {FIELD(Planned, 10), SPAN(wait, ENTRY_WAIT_NEEDS)},
    {FIELD(PlannedCPU, 10), SPAN(cpu_wait, CPU_WAIT_NEEDS)},
    {FIELD(PlannedCPURAW, 10), SPAN(cpu_wait, CPU_WAIT_NEEDS), .role = RAW},
    {FIELD(Restarts, 8), NUMBER(job.restarts)},
    {FIELD(StdErr, 20), TEXT(job.request.error_output)},
    {FIELD(StdIn, 20), TEXT(job.request.input)},
    {FIELD(StdOut, 20), TEXT(job.request.output)},
};

#define UNKNOWN_FIELD "Invalid field requested: "

const column_set_t history_columns = {columns, COUNT_OF(columns), .unknown_name = UNKNOWN_FIELD};
static const column_set_t later_set = {later_columns, COUNT_OF(later_columns), .unknown_name = UNKNOWN_FIELD};

bool history_add_columns(layout_t *layout, const char *format, char **error) {
    AUTO_TEXTS char **pieces = text_split(format, ", \t\n");
    EACH(piece, pieces) {
        AUTO_FREE char *unless_later = NULL;
        if (!ruled_add_columns(layout, &history_columns, *piece, &unless_later) &&
            !ruled_add_columns(layout, &later_set, *piece, error)) {
            return false;
        }
    }
    return true;
}

char **history_layout_needs(const layout_t *layout) {
    char **paths = text_split(ENTRY_ID_NEEDS, " ");
    EACH(slot, layout->slots) {
        column_add_needs(&paths, slot->column->needs);
    }
    return paths;
}
