#include "cli/scontrol/cluster.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "cli/scontrol/show.h"
#include "cli/show/time.h"
#include "common/host/program.h"

static void print_controller_state(const char *host, const char *state) {
    printf("Slurmctld(primary) at %s is %s\n", text_or(host, ""), state);
}

bool scontrol_ping(session_t *session, char **words) {
    AUTO_RECORD(cluster_info) cluster = {0};
    AUTO_RECORD(problem) problem = {0};
    if (client_cluster_info(session->client, NULL, &cluster, &problem)) {
        print_controller_state(cluster.host, "UP");
        return true;
    }
    AUTO_FREE char *host = program_host_name();
    print_controller_state(host, "DOWN");
    return !session->quiet && reject(ERROR_LEAD "%s", text_or(problem.detail, problem.message));
}

bool scontrol_reconfigure(session_t *session, char **words) {
    AUTO_RECORD(configuration) configuration = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_cluster_reconfigure(session->client, NULL, &configuration, &problem)) {
        return reject_problem(session, "slurm_reconfigure error: ", &problem);
    }
    EACH(warning, configuration.warnings) {
        if (!session->quiet) {
            reject(SCONTROL ": warning: %s", *warning);
        }
    }
    return true;
}

// Keeps the settings in the order of the alphabet.
static void add_setting(configuration_t *configuration, const char *key, const char *value) {
    size_t place = 0;
    while (place < arrlenu(configuration->settings) && strcasecmp(configuration->settings[place].key, key) < 0) {
        place++;
    }
    arrins(configuration->settings, place, ((setting_t){text_copy(key), text_copy(value)}));
}

bool show_config(session_t *session, const char *name) {
    AUTO_RECORD(cluster_info) cluster = {0};
    AUTO_RECORD(configuration) configuration = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_cluster_info(session->client, NULL, &cluster, &problem) ||
        !client_cluster_configuration(session->client, NULL, &configuration, &problem)) {
        return reject_problem(session, "slurm_load_ctl_conf error: ", &problem);
    }
    AUTO_FREE char *started = show_time(cluster.start_time_ms, "Unknown");
    AUTO_FREE char *next_id = text_format("%" PRId64, cluster.next_job_id);
    add_setting(&configuration, "BOOT_TIME", started);
    add_setting(&configuration, "JITNEY_VERSION", cluster.version);
    add_setting(&configuration, "NEXT_JOB_ID", next_id);
    add_setting(&configuration, "SlurmctldHost[0]", cluster.host);
    AUTO_FREE char *now = show_time(cluster.time_ms, "Unknown");
    printf("Configuration data as of %s\n", now);
    EACH(setting, configuration.settings) {
        AUTO_FREE char *value = text_printable(text_or(setting->value, "(null)"));
        printf("%-23s = %s\n", setting->key, value);
    }
    putchar('\n');
    print_controller_state(cluster.host, "UP");
    return true;
}
