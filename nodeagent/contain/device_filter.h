// cgroup v2's device filter: a BPF program that the kernel asks before a process opens or makes a device file.
#pragma once

#include <stdbool.h>

// Whether this process may load one, which takes root.
bool device_filter_is_available(void);

// Keeps the processes of `cgroup` from the devices that the growing array `paths` names, under any name. A path that is
// no device is skipped. The filter goes with the cgroup. A failure leaves errno set.
bool device_filter_bar(const char *cgroup, char *const *paths);
