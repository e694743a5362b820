// scontrol write batch_script
#pragma once

#include "cli/scontrol/session.h"

scontrol_command_t scontrol_write;
