#pragma once

// 128 bits from the kernel, as 32 hexadecimal digits.
char *random_name(void);
