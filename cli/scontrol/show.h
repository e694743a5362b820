// scontrol show
#pragma once

#include "cli/scontrol/session.h"

scontrol_command_t scontrol_show;
scontrol_command_t scontrol_completing;

// "job, node, ...", for the help.
char *show_kinds(void);

// Shows what `name` names, or, if that is NULL, all of the kind.
typedef bool show_kind_t(session_t *session, const char *name);
show_kind_t show_jobs;
show_kind_t show_steps;
show_kind_t show_nodes;
show_kind_t show_partitions;
show_kind_t show_reservations;
show_kind_t show_config;
show_kind_t show_licenses;
show_kind_t show_host_names;
show_kind_t show_host_list;
show_kind_t show_sorted_host_list;
