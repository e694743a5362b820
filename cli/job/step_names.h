// Steps as a user names them: 7.0, 7_3.batch; or 7, for all of that job's.
#pragma once

#include "common/protocol/step.h"

#define NAMED_STEP_FIELDS(F) F(TEXT, job, "As a filter takes it") F(INT, number, "Or NO_STEP")
RECORD_TYPE(named_step, NAMED_STEP_FIELDS);

// Fills in an empty name. False if the text is none.
bool named_step_parse(const char *text, named_step_t *name);
bool named_step_matches(const named_step_t *name, const step_t *step);
