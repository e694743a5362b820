#include "common/protocol/privacy.h"
#include "tests/unit/common/conf/reading.h"

#define USUAL_PRIORITY \
    { .max_age_minutes = 7 * 24 * 60, .period_minutes = 5, .half_life_minutes = 7 * 24 * 60, .dampening = 1 }

TEST(silent_file_gets_the_defaults) {
    AUTO_RECORD(conf) conf = read_good("");
    settings_t expected = {
        .node = {.cluster_name = "local", .kill_wait_s = 30, .unkillable_timeout_s = 60},
        .scheduling = {.backfill = true, .preempt_mode = PREEMPT_OFF},
        .first_job_id = 1,
        .max_array_size = 4000001,
        .max_step_count = 40000,
        .max_tasks_per_node = 512,
        .launch = {.mpi_default = "none", .interactive_options = "--interactive --preserve-env --pty $SHELL"},
        .max_job_count = 10000000,
        .min_job_age_s = 300,
        .message_timeout_s = 10,
        .node_timeout_s = 300,
        .return_to_service = 1,
        .max_event_age_minutes = 7 * 24 * 60,
        .max_event_count = 1000000,
        .priority = USUAL_PRIORITY,
        .job_requeue = true,
    };
    ck_assert(record_equal(settings_type(), &conf.settings, &expected));
}

TEST(every_setting_can_be_set) {
    AUTO_RECORD(conf)
    conf = read_good(
        "ClusterName=Reef KillWait=1 Prolog=/p Prolog=/q Epilog=/e PrologEpilogTimeout=2\n"
        "TaskProlog=/tp TaskEpilog=/te\n"
        "HealthCheckProgram=/h HealthCheckInterval=3 PropagateResourceLimitsExcept=stack,RLIMIT_MEMLOCK\n"
        "FirstJobId=4 MaxArraySize=5 MaxJobCount=6k MinJobAge=0 MessageTimeout=7 SlurmdTimeout=8 ReturnToService=2\n"
        "OverTimeLimit=UNLIMITED JobRequeue=0 JobFileAppend=1 DisableRootJobs=yes EnforcePartLimits=all\n"
        "PrivateData=jobs,Usage MaxEventAge=2:00:00 MaxEventCount=11\n"
        "DependencyParameters=kill_invalid_depend SchedulerParameters=defer,enable_user_top,"
        "bf_max_job_test=1,bf_window=2,bf_max_job_user=3,bf_max_job_part=4,bf_max_job_user_part=5,bf_max_job_assoc=6,"
        "bf_max_job_array_resv=7,bf_shortest_first SchedulerType=sched/builtin\n"
        "PreemptType=preempt/qos PreemptMode=suspend,gang PreemptExemptTime=8:00 ResvOverRun=9\n"
        "SlurmdParameters=config_overrides SelectType=select/linear SelectTypeParameters=cr_cpu\n"
        "DefMemPerCPU=9 MaxMemPerNode=10");
    AUTO_TEXTS char **prologs = text_split("/p,/q", ",");
    AUTO_TEXTS char **epilogs = text_split("/e", ",");
    AUTO_TEXTS char **withheld = text_split("MEMLOCK,STACK", ",");
    settings_t expected = {
        .node = {"reef", 1, 60, prologs, epilogs, 2, "/tp", "/te", "/h", 3, .withheld_limits = withheld},
        .scheduling = {false, 1, 2, 3, 4, 5, 6, 7, true, PREEMPT_BY_QOS, PREEMPT_SUSPEND, true, 8, 9},
        .first_job_id = 4,
        .max_array_size = 5,
        .max_step_count = 40000,
        .max_tasks_per_node = 512,
        .launch = {.mpi_default = "none", .interactive_options = "--interactive --preserve-env --pty $SHELL"},
        .max_job_count = 6144,
        .message_timeout_s = 7,
        .node_timeout_s = 8,
        .return_to_service = 2,
        .over_time_limit_minutes = -1,
        .private_kinds = PRIVATE_JOBS | PRIVATE_USAGE,
        .max_event_age_minutes = 120,
        .max_event_count = 11,
        .priority = USUAL_PRIORITY,
        .job_file_append = true,
        .disable_root_jobs = true,
        .kill_invalid_dependents = true,
        .users_may_top = true,
        .trust_hardware = true,
        .whole_nodes = true,
        .grain = GRAIN_THREAD,
        .ignore_memory = true,
        .enforce_partition_limits = ENFORCE_ALL,
        .default_memory = {.per_cpu_mb = 9},
        .max_memory = {.per_node_mb = 10},
    };
    ck_assert(record_equal(settings_type(), &conf.settings, &expected));
    assert_owned_text(warnings_of(&conf), "");
}

TEST(old_spellings_still_work) {
    AUTO_RECORD(conf)
    conf = read_good("FastSchedule=2 EnforcePartLimits=YES SchedulerParameters=kill_invalid_depend\n"
                     "CacheGroups=0 ControlMachine=head CryptoType=crypto/munge");
    ck_assert(conf.settings.trust_hardware && conf.settings.kill_invalid_dependents);
    ck_assert_int_eq(conf.settings.enforce_partition_limits, ENFORCE_ANY);
    assert_owned_text(warnings_of(&conf), "");
}

TEST(limits_that_are_not_propagated_are_withheld) {
    AUTO_RECORD(conf) conf = read_good("PropagateResourceLimits=AS,CPU,DATA,FSIZE,NOFILE,NPROC,RSS");
    assert_owned_text(texts_join(conf.settings.node.withheld_limits, ","), "CORE,MEMLOCK,STACK");
}

TEST(later_line_replaces_a_whole_list) {
    AUTO_RECORD(conf) conf = read_good("SchedulerParameters=enable_user_top\nSchedulerParameters=defer");
    ck_assert(!conf.settings.users_may_top);
}

static const struct {
    const char *text;
    const char *key;
    const char *value;
} shown[] = {
    {"", "MinJobAge", "300 sec"},
    {"", "Prolog", "(null)"},
    {"", "DisableRootJobs", "No"},
    {"", "SLURM_CONF", "t.conf"},
    {"", "SLURM_VERSION", "22.05.8"},
    {"", "DefMemPerNode", "UNLIMITED"},
    {"", "DefMemPerCPU", NULL},
    {"DefMemPerCPU=5", "DefMemPerNode", NULL},
    {"DefMemPerCPU=5", "DefMemPerCPU", "5"},
    {"DefMemPerNode=7\nDefMemPerCPU=5", "DefMemPerNode", "7"},
    {"clustername=Reef", "ClusterName", "reef"},
    {"JobRequeue=NO", "JobRequeue", "0"},
    {"MaxArraySize=5000000", "MaxArraySize", "4000001"},
    {"OverTimeLimit=INFINITE", "OverTimeLimit", "UNLIMITED"},
    {"EnforcePartLimits=yes", "EnforcePartLimits", "ANY"},
    {"SelectTypeParameters=CR_Pack_Nodes,CR_Core", "SelectTypeParameters", "CR_CORE"},
    {"SchedulerParameters=bf_min_age_reserve=5,enable_user_top", "SchedulerParameters", "enable_user_top"},
    {"SchedulerType=sched/wiki", "SchedulerType", "sched/backfill"},
    {"PreemptType=preempt/job_prio", "PreemptType", "preempt/none"},
    {"AccountingStoragePass=secret", "AccountingStoragePass", NULL},
};

TEST_EACH(what_is_shown_is_what_is_in_force, COUNT_OF(shown)) {
    AUTO_RECORD(conf) conf = read_good(shown[_i].text);
    ck_assert_pstr_eq(shown_value(&conf, shown[_i].key), shown[_i].value);
}

TEST(settings_are_shown_once_each_in_slurms_order) {
    AUTO_RECORD(conf) conf = read_good("SlurmdTimeout=5 MaxMemPerCPU=5");
    AUTO_ARRAY char **keys = NULL;
    EACH(setting, conf.shown.settings) {
        arrput(keys, setting->key);
    }
    AUTO_FREE char *all = texts_join(keys, " ");
    assert_contains(all, " MaxJobCount MaxMemPerCPU MaxStepCount ");
    assert_contains(all, " SlurmdParameters SlurmdTimeout SLURM_CONF SLURM_VERSION SrunEpilog ");
}

static const example_t warnings[] = {
    {"\nSchedulerTimeSlice=5", "t.conf:2: SchedulerTimeSlice is not supported: no job is time-sliced"},
    {"PreemptType=preempt/none PreemptMode=off Licenses= UsePAM=0 PriorityWeightAge=0 PowerPlugin=power/none", ""},
    {"SlurmctldHost=a\nSlurmUser=slurm\nSlurmctldPort=1-2\nKillWait=5\nKillWait=5", ""},
    {"SlurmctldHost=a\nSlurmctldHost=b",
     "t.conf:2: a further SlurmctldHost is not supported: there is no standby controller"},
    {"SchedulerParameters=bf_continue,bf_min_age_reserve=60",
     "t.conf:1: SchedulerParameters=bf_min_age_reserve is not supported: jobs are planned in the order of their "
     "priority, whatever their age"},
    {"SchedulerParameters=enable_usr_top", "t.conf:1: SchedulerParameters has no option 'enable_usr_top', so that is "
                                           "ignored; did you mean enable_user_top?"},
    {"KillWait=5\nkillwait=6", "t.conf:1: KillWait=5 is overridden by killwait at t.conf:2"},
    {"MaxMemPerNode=7\nMaxMemPerCPU=5", "t.conf:2: MaxMemPerCPU=5 is overridden by MaxMemPerNode at t.conf:1"},
    {"ReturnToService=3", "t.conf:1: ReturnToService=3 is not supported: the largest possible value is used instead"},
    {"FrontendName=f Port=1",
     "t.conf:1: FrontendName is not supported: every node runs its own jobs; there are no front ends"},
};

TEST_EACH(only_a_loss_is_warned_about, COUNT_OF(warnings)) {
    AUTO_RECORD(conf) conf = read_good(warnings[_i].text);
    assert_owned_text(warnings_of(&conf), warnings[_i].expected);
}

static const example_t bad_values[] = {
    {"KillWait=soon", "t.conf:1: KillWait=soon: expected a whole number from 0 to 65535"},
    {"KillWait=-1", "from 0 to 65535"},
    {"KillWait=65536", "from 0 to 65535"},
    {"KillWait=64k", "from 0 to 65535"},
    {"KillWait=", "from 0 to 65535"},
    {"KillWait=x\nKillWait=5", "t.conf:1: "},
    {"FirstJobId=0", "from 1 to "},
    {"MaxArraySize=99999999999999999999", "from 0 to 4000001"},
    {"OverTimeLimit=x", "or UNLIMITED"},
    {"DefMemPerCPU=2G", "megabytes"},
    {"JobRequeue=maybe", "expected YES or NO"},
    {"EnforcePartLimits=some", "expected NO, ANY or ALL"},
    {"SelectType=select/cons_trs", "is not a choice; did you mean select/cons_tres?"},
    {"SelectType=", "the value is missing"},
    {"PropagateResourceLimits=MEMORY", "some of AS, CORE,"},
    {"ClusterName=a/b", "a name cannot hold '/'"},
    {"PriorityWeightAge=high", "expected a whole number"},
};

TEST_EACH(bad_value_is_refused, COUNT_OF(bad_values)) {
    AUTO_FREE char *error = read_bad(bad_values[_i].text);
    assert_contains(error, bad_values[_i].expected);
}
