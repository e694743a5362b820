// Reading and writing srun's standard streams without being stuck in them. Other processes share those descriptors, so
// O_NONBLOCK is not srun's to set: a timer cuts a call short instead.
#pragma once

#include <sys/types.h>

// As read and write, but after a moment they return what they have done, or -1 with EINTR.
ssize_t brief_read(int descriptor, void *data, size_t size);
ssize_t brief_write(int descriptor, const void *data, size_t size);
