// What must hold of the state between any two inputs. Every index and counter is worked out afresh and compared.
#pragma once

#include "controller/state/cluster.h"

// Fails with the first rule that is broken. It takes time in proportion to the whole state, so it is for tests.
bool invariants_hold(cluster_t *cluster, char **error);
