// --constraint: names of features joined by & (or a comma) and |, which apply from left to right.
#pragma once

#include "common/base/text.h"

// The features that it names, as a list of texts. Fails on what is not of that form.
bool constraint_names(const char *constraint, char ***names, char **error);

// An empty constraint is met by any node.
bool constraint_is_met(const char *constraint, char *const *features);
