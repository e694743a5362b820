// The head's keyring on disk. `jitney key` and the broker both change it, so it can be changed with no daemon running.
#pragma once

#include <sys/types.h>

#include "common/keys/keyring.h"

typedef bool keyring_edit_t(keyring_t *keyring, void *context, char **error);

// Reads it, applies `edit` and, unless that fails, stores it, all under a lock.
bool keyring_file_edit(const char *dir, keyring_edit_t *edit, void *context, char **error);

// A copy in memory that knows when it is out of date.
typedef struct {
    keyring_t keyring;
    char *path;
    int descriptor; // kept open, so that no later file can have the same inode
    ino_t inode;    // 0 if there is no file
} keyring_view_t;

// Empty until it is refreshed.
keyring_view_t keyring_view_new(const char *dir);
void keyring_view_clear(keyring_view_t *view);

// One stat call: cheap enough to ask before every message.
bool keyring_view_is_stale(const keyring_view_t *view);

// If the file cannot be read the keyring is left empty, which admits nobody.
bool keyring_view_refresh(keyring_view_t *view, char **error);
