/* Finding the bits of base/abilities.h. */
#ifndef LOBECL_CL_ABILITIES_H
#define LOBECL_CL_ABILITIES_H

#include "cl/devices.h"

/* The device's other fields are filled in already. A driver's claim is only a reason to try. */
unsigned lcl_find_abilities(const OpenCl *cl, const Device *device);

#endif
