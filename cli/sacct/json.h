// sacct --json, in the layout of Slurm 22.05.
#pragma once

#include "cli/history/entry.h"
#include "cli/json/document.h"

document_t history_document_begin(FILE *stream);
// With its steps. The row must have all of its public fields.
void history_document_add(document_t *document, const entry_t *job);
