#include "base/startup.h"

#include <fcntl.h>
#include <io.h>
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
    /* In text mode, the C library may take UTF-8 for its own code page, and convert it. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* Without a buffer, the bytes of one character would reach a console apart. */
    setvbuf(stdout, NULL, _IOFBF, 1 << 14);
    shells_code_page = GetConsoleOutputCP(); /* 0 without a console */
    if (shells_code_page && shells_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
        SetConsoleCtrlHandler(on_interrupt, TRUE);
    }
}
