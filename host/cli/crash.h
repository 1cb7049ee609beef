/* A last line of advice when the command crashes, which nearly always happens inside a driver. */
#ifndef LOBECL_CLI_CRASH_H
#define LOBECL_CLI_CRASH_H

/* From here on a crash ends the command with an error line and status 1. */
void crash_explain(void);
/* From here on it ends the command by its signal again. */
void crash_leave_alone(void);

#endif
