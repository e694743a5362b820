#pragma once

#include <stdint.h>

// Since 1970. It can jump, and differs between hosts.
int64_t clock_wall_ms(void);

// Since this host started, for measuring waits.
int64_t clock_steady_ms(void);
int64_t clock_steady_us(void);
