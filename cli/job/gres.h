// --gres and the --gpus options.
#pragma once

#include "cli/job/options.h"

// Keeps the text at the row's offset, in gres_options_t, and brings the request's lists up to date.
option_handler_t set_gres;

// --gpu-bind; the member is a text.
option_handler_t set_gpu_bind;
