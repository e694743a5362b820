// Answers `jitney doctor`. The looking is done by jitney-examiner, since it needs the asker's rights and may hang.
#pragma once

#include "common/bus/service.h"

// It reads a packed referral from this descriptor, a file, and leaves a packed diagnosis there in its place.
#define EXAMINER_PROGRAM "jitney-examiner"
enum { EXAMINER_FILE = 3 };

typedef struct examinations examinations_t;

examinations_t *examinations_new(uv_loop_t *loop, service_t *service);
void examinations_destroy(examinations_t **examinations);

// One at a time: a referral that comes meanwhile is dropped, and its asker sends it again.
void examinations_take(examinations_t *examinations, bytes_t packed_referral);
