// This running program and its host.
#pragma once

// The path of the program `name` that lies beside this one's executable.
char *program_sibling(const char *name);

// The host's name up to the first dot.
char *program_host_name(void);

// The IPv4 address of its first interface that is running, or else of loopback.
char *program_host_address(void);

// Lets this process open as many descriptors as its hard limit allows. A ZeroMQ listener aborts when it runs out.
void program_raise_descriptor_limit(void);
