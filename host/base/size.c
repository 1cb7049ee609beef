#include "base/size.h"

#include "base/system.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool lcl_parse_size(const char *text, double *bytes)
{
    static const char UNITS[] = "KkMmGgTt";
    char number[32];
    const size_t length = strcspn(text, " KkMmGgTt");
    snprintf(number, sizeof number, "%.*s", (int)length, text);
    const char *rest = text + length + (text[length] == ' ');
    const char *unit = *rest ? strchr(UNITS, *rest++) : NULL;
    if (length >= sizeof number || !lcl_parse_number(number, bytes) ||
        (*rest && strcmp(rest, "B") != 0 && strcmp(rest, "b") != 0 && strcmp(rest, "iB") != 0))
        return false;
    *bytes = unit ? ldexp(*bytes, 10 * (int)((unit - UNITS) / 2 + 1)) : *bytes;
    return unit || !text[length];
}
