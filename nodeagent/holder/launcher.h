// The small process that claims each step in the spool and forks its holder. If a holder dies, the step's processes
// fall to the launcher, which kills them.
#pragma once

// Returns once the agent and every holder have gone.
void launcher_run(void);
