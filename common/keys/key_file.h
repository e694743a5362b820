// A credential as a file: a CZMQ certificate, which ZeroMQ's bindings for other languages can load too.
// This brings czmq into a program.
#pragma once

#include "common/keys/credential.h"

bool key_file_read(const char *path, credential_t *credential, char **error);

// The file's text.
char *key_file_format(const credential_t *credential);

// With mode 0600.
bool key_file_write(const char *path, const credential_t *credential, char **error);
