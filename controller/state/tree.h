// Ordered sets: the red-black trees of <sys/tree.h>, which is macros only.
#pragma once

#include <stddef.h>

#include <bsd/sys/tree.h>

#define DEFINE_TREE(name, type, link, compare) \
    RB_GENERATE_INTERNAL(name, type, link, compare, __attribute__((unused)) static)
