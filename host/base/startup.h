/* What a command does before anything else. A library must not: it changes the whole process. */
#ifndef LOBECL_BASE_STARTUP_H
#define LOBECL_BASE_STARTUP_H

#ifdef _WIN32
/* Makes the console show UTF-8 until the process ends. stderr then has a buffer, and needs fflush.
 */
void lcl_command_start(void);
#else
static inline void lcl_command_start(void)
{
}
#endif

#endif
