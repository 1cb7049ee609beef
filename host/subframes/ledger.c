#include "subframes/ledger.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

lobecl_status lcl_ledger_open(const lobecl_sampling *sampling, Ledger *ledger)
{
    *ledger = (Ledger){0};
    TRY(lcl_sampling_make(sampling, &ledger->sampling));
    ledger->held = calloc(ledger->sampling.count, 1);
    return ledger->held ? LOBECL_OK : FAIL_MEMORY();
}

void lcl_ledger_close(Ledger *ledger)
{
    free(ledger->sampling.shutter);
    free(ledger->held);
}

void lcl_ledger_clear(Ledger *ledger)
{
    memset(ledger->held, 0, ledger->sampling.count);
    *ledger = (Ledger){.sampling = ledger->sampling, .held = ledger->held};
}

lobecl_status lcl_ledger_check_fit(const Ledger *ledger, const Contents *contents)
{
    const Contents *own = &ledger->contents;
    if (!ledger->held_count)
        return LOBECL_OK;
    if (contents->width != own->width || contents->height != own->height)
        return FAIL(LOBECL_ERROR_ARGUMENT, "it is %dx%d, but the other subframes are %dx%d",
                    contents->width, contents->height, own->width, own->height);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const int has = contents->channels[role], needs = own->channels[role];
        if (!has != !needs)
            return FAIL(LOBECL_ERROR_ARGUMENT, "it %s %s, which the other subframes %s",
                        has ? "has" : "lacks", lcl_role_name(role), has ? "lack" : "have");
        if (has != needs)
            return FAIL(LOBECL_ERROR_ARGUMENT,
                        "its %s has %d channels, but that of the other subframes has %d",
                        lcl_role_name(role), has, needs);
    }
    return LOBECL_OK;
}

void lcl_ledger_enter(Ledger *ledger, const Contents *contents, uint32_t index)
{
    const double shutter = ledger->sampling.shutter[index].weight;
    ledger->contents = *contents;
    ledger->held[index] = 1;
    ledger->held_count++;
    ledger->weighed_count += shutter > 0;
    ledger->weight += shutter * lcl_footprint(&ledger->sampling, index).total;
    ledger->shutter_sum += shutter;
    ledger->shutter_squares += shutter * shutter;
}

double lcl_variance_scale(const Ledger *ledger)
{
    const double samples = ledger->shutter_sum * ledger->shutter_sum / ledger->shutter_squares;
    /* One subframe may outweigh all others past what a double can tell. */
    return 1 / (ledger->weight * fmax(samples - 1, 1e-15));
}
