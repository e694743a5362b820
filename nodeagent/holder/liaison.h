// A holder's part in MPI: it runs the step's server, and carries that server's notes to and from srun.
// A NULL liaison is that of a step without MPI, and does nothing.
#pragma once

#include "nodeagent/holder/tether.h"

typedef struct liaison liaison_t;

// Starts the server, if the plan wants one. The caller destroys `*liaison` even after a failure.
bool liaison_start(liaison_t **liaison, tether_t *tether, const mpi_plan_t *plan, char **error);
// For when the step has no process left: removes the server's folder.
void liaison_destroy(liaison_t **liaison);

// The task's end of its socket to the server, which the caller closes; or -1.
int liaison_take_socket(liaison_t *liaison, int64_t local_rank);
// For that task, once it has its environment: waits for the server's greeting, and sets the variables in it.
bool liaison_enter(int socket, char **error);

// Adds what to wait for to a growing array, and afterwards moves what can be moved.
void liaison_watch(const liaison_t *liaison, struct pollfd **watched);
void liaison_move(liaison_t *liaison);

// Sets `*failure` if that child was the server, and has failed.
void liaison_note_reaped(liaison_t *liaison, pid_t child, int status, char **failure);

// For when the tasks have ended: tells the server so, and returns whether it has said its last.
bool liaison_wind_up(liaison_t *liaison);
