#pragma once

#include "cli/job/options.h"

// --mail-type. Each use adds to those before it, and NONE takes all back.
option_handler_t add_mail_types;
