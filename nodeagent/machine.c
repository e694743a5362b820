#include "nodeagent/machine.h"

#include <inttypes.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/file.h"
#include "common/host/program.h"
#include "common/limits.h"
#include "common/version.h"
#include "nodeagent/process.h"

agent_info_t machine_agent_info(bool pretend) {
    struct utsname host;
    uname(&host);
    struct sysinfo system;
    sysinfo(&system);
    int64_t now_ms = clock_wall_ms();
    return (agent_info_t){
        .version = text_copy(JITNEY_VERSION),
        .host_name = program_host_name(),
        .architecture = text_copy(host.machine),
        .system = text_format("%s %s %s", host.sysname, host.release, host.version),
        .pid = getpid(),
        .boot_time_ms = now_ms - system.uptime * 1000,
        .start_time_ms = now_ms,
        .pretend = pretend,
    };
}

char *machine_incarnation(const char *spool_identity) {
    AUTO(bytes_free) bytes_t content = {0};
    AUTO_FREE char *error = NULL;
    const char *boot = file_read("/proc/sys/kernel/random/boot_id", KIB, &content, &error) ? content.data : "";
    return text_format("%.*s/%" PRId64 "/%s", (int)strcspn(boot, "\n"), boot, process_read(1).start_ticks,
                       spool_identity);
}

void machine_measure(report_t *report) {
    struct sysinfo system;
    sysinfo(&system);
    report->load_hundredths = system.loads[0] * 100 >> SI_LOAD_SHIFT;
    report->free_memory_mb = (int64_t)system.freeram * system.mem_unit / MIB;
}
