// Who is owed the cluster: Fair Tree, or under PriorityFlags=NO_FAIR_TREE the classic formula.
#pragma once

#include "controller/state/cluster.h"

// Fills in the `fairness` of every association, from the usage up to now.
void fair_share_reckon(cluster_t *cluster);
