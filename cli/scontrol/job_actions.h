// The commands that do one thing to a list of jobs.
#pragma once

#include "cli/scontrol/session.h"

scontrol_command_t scontrol_hold;
scontrol_command_t scontrol_user_hold;
scontrol_command_t scontrol_release;
scontrol_command_t scontrol_requeue;
scontrol_command_t scontrol_requeue_hold;
scontrol_command_t scontrol_suspend;
scontrol_command_t scontrol_resume;
scontrol_command_t scontrol_top;
scontrol_command_t scontrol_notify;
