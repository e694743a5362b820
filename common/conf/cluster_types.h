// Kinds of value that only cluster-wide keys take.
#pragma once

#include "common/conf/values.h"

extern const value_type_t as_cluster_name, as_enforcement, as_mpi_type, as_licenses,
    as_purge_age,   // 12months, 90days, 48hours or NONE, in minutes
    as_limit_names; // of resource limits, as in MEMLOCK,STACK; or ALL or NONE

conf_store_t store_cluster_name, // char *, in lower case
    store_licenses,              // a list of amounts
    store_limit_names,           // a list of texts, in upper case
    store_other_limit_names;     // the same, of those that the value leaves out
