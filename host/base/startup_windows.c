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
    fflush(NULL);
    SetConsoleOutputCP(shells_code_page);
}

static BOOL WINAPI on_interrupt(DWORD event)
{
    (void)event;
    SetConsoleOutputCP(shells_code_page);
    return FALSE; /* the process then ends as usual */
}

/* In text mode, the C library may take UTF-8 for its own code page, and convert it. Without a
 * buffer, the bytes of one character would reach a console apart. */
static void pass_utf8(FILE *stream)
{
    _setmode(_fileno(stream), _O_BINARY);
    setvbuf(stream, NULL, _IOFBF, 1 << 14);
}

void lcl_command_start(void)
{
    pass_utf8(stdout);
    pass_utf8(stderr);
    shells_code_page = GetConsoleOutputCP(); /* 0 without a console */
    if (shells_code_page && shells_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
        atexit(restore_console);
        SetConsoleCtrlHandler(on_interrupt, TRUE);
    }
}
