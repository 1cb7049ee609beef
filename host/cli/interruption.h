/* Removing half-written files when a signal ends the command. */
#ifndef LOBECL_CLI_INTERRUPTION_H
#define LOBECL_CLI_INTERRUPTION_H

/* Call it before any thread starts. The command still ends by the signal. */
void interruption_prepare(void);
/* Says that the library is going to write this file. Any thread may call it. */
void interruption_watch(const char *path);

#endif
