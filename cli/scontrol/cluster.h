// The commands that concern the cluster as a whole.
#pragma once

#include "cli/scontrol/session.h"

scontrol_command_t scontrol_ping;
scontrol_command_t scontrol_reconfigure;
