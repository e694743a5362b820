// scontrol update, create and delete.
#pragma once

#include "cli/scontrol/session.h"
#include "cli/scontrol/words.h"

scontrol_command_t scontrol_update;
scontrol_command_t scontrol_create;
scontrol_command_t scontrol_delete;

// One of those three for one kind of thing. It gets all of the command's words, as a growing array.
typedef bool change_t(session_t *session, const assignment_t *assignments);
change_t update_job;
change_t update_node;
change_t delete_node;
change_t update_partition;
change_t create_partition;
change_t delete_partition;
change_t update_reservation;
change_t create_reservation;
change_t delete_reservation;

// What they say of a word that they cannot take. Each returns false.
bool reject_unknown_key(const assignment_t *assignment);
bool reject_input(const assignment_t *assignment);
bool reject_sign(const assignment_t *assignment);
