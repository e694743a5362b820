// What every node should have: users and folders, as this host has them.
#pragma once

#include "common/protocol/examination.h"

// The named users. With no names: the caller or, for root, every user whose uid is a person's.
bool expect_users(examination_t *examination, char *const *names, char **error);

// Leaves a small file in the folder, if it can, by which nodes can tell that theirs is the same one.
bool expect_folder(examination_t *examination, const char *path, char **error);

// Removes those files, and clears the record.
void expectations_withdraw(examination_t *examination);
