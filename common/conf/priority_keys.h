// The values of the keys that concern priority, accounts and billing.
#pragma once

#include "common/conf/values.h"

extern const key_table_t enforcement_words, priority_type_words, priority_flag_words, reset_period_words;

extern const value_type_t as_weights; // CPU=1,Mem=0.25G,GRES/gpu=8
