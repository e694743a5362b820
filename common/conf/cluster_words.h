// The words that make up the values of cluster-wide keys. Rows store into a settings_t.
#pragma once

#include "common/conf/keys.h"
#include "common/protocol/settings.h"

#define SETTING(how, member) .store = store_##how, .offset = offsetof(settings_t, member)

extern const key_table_t controller_words, dependency_words, fast_schedule_words, health_check_state_words,
    launch_words, node_daemon_words, private_data_words, prolog_flag_words, reconfiguration_words, scheduler_type_words,
    scheduler_words, preempt_type_words, preempt_mode_words, select_type_words, selection_words, store_flag_words,
    task_plugin_words, topology_words;
