#define STB_DS_IMPLEMENTATION
#include "common/base/containers.h"
