// Answers referrals (common/protocol/referral.h) for which the node's files or users must be looked at. The looking is
// done by jitney-examiner, since it needs a user's rights and may hang.
#pragma once

#include "common/bus/service.h"
#include "common/protocol/referral.h"

// It reads a packed referral from this descriptor, a file, and leaves one with the answer there in its place.
#define EXAMINER_PROGRAM "jitney-examiner"
enum { EXAMINER_FILE = 3 };

typedef struct examinations examinations_t;

examinations_t *examinations_new(uv_loop_t *loop, service_t *service);
void examinations_destroy(examinations_t **examinations);

// A referral that is being answered already, or one too many, is dropped: its asker sends it again.
void examinations_take(examinations_t *examinations, bytes_t packed_referral);

// Sends back a referral whose answer or problem has been filled in.
void referral_answer(service_t *service, const referral_t *referral);
