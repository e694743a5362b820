// What sacctmgr and sshare print alike.
#pragma once

#include "common/protocol/accounts.h"

// 0.250000
char *show_millionths(int64_t millionths);
// 3, or parent
char *show_shares(int64_t shares);

// The limits of one kind, as in cpu=8,mem=4G, with the resources that `order` names first. With `exact`, memory is in
// megabytes.
char *show_tres_caps(const cap_t *caps, cap_kind_t kind, char *const *order, bool exact);

// To be called for each row of a tree in turn, with a growing array that starts empty. Returns how many of the rows
// above this one are shown.
int64_t tree_indent(int64_t **shown_depths, int64_t depth, bool is_shown);
