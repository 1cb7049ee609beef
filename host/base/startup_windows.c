#include "base/startup.h"

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* Windows's shells leave * and ? to the program. This makes MinGW's runtime expand them. */
int _dowildcard = -1;

static UINT shells_code_page;

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(shells_code_page);
}

static BOOL WINAPI on_interrupt(DWORD event)
{
    (void)event;
    SetConsoleOutputCP(shells_code_page);
    return FALSE; /* the process then ends as usual */
}

void lcl_command_start(void)
{
    shells_code_page = GetConsoleOutputCP(); /* 0 without a console */
    if (shells_code_page && shells_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
        SetConsoleCtrlHandler(on_interrupt, TRUE);
    }
}
