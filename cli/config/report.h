// What `jitney config check` says about a configuration that has no mistakes.
#pragma once

#include <stdio.h>

#include "common/conf/conf.h"

void report_print(const conf_t *conf, const findings_t *findings, FILE *stream);
