#pragma once

#include "controller/requests/call.h"

// The hold that the job has once the sender has placed one. An owner's never replaces an administrator's.
hold_t hold_placed_by(const call_t *call, const job_t *job, bool as_user);
