/* Filters. The device's lock guards all that they hold. */
#ifndef LOBECL_OIDN_FILTER_H
#define LOBECL_OIDN_FILTER_H

#include "base/image.h"
#include "oidn/device.h"

/* The main input is the first that is set. It is the one that is denoised, and the rest guide. */
typedef enum Slot { SLOT_COLOR, SLOT_ALBEDO, SLOT_NORMAL, SLOT_OUTPUT, SLOT_COUNT } Slot;

/* OIDN's names, which for the inputs are lobecl's roles too. */
extern const char *const SLOT_NAMES[SLOT_COUNT];

typedef struct FilterImage {
    bool is_set;
    Image view;         /* without data if it holds no pixels */
    OidnBuffer *buffer; /* or NULL for the program's own memory */
    Image scratch;      /* packed RGB floats, if lobecl cannot take the view as it is */
} FilterImage;

struct OidnFilter {
    atomic_int references;
    atomic_bool is_committed; /* since the latest change */
    OidnDevice *device;
    lobecl_filter *lobecl; /* one of the device's, chosen by the commit */
    bool is_lightmap;
    FilterImage images[SLOT_COUNT];
    int hdr, srgb, clean_aux, directional, quality, max_memory_mb;
    float input_scale;
    bool has_weights;
    OidnProgressFunction progress;
    void *progress_user;
    double share_done; /* of the present run */
};

/* Locks the filter's device. It is false, after reporting why, if the filter or the key is NULL. */
bool filter_lock(OidnFilter *filter, const char *key);
/* Unlocks it after a change, which needs a commit unless it was refused. */
void filter_unlock_changed(OidnFilter *filter, OidnError code);

/* These are in denoise.c, and need the device's lock or its queue's thread. */
OidnError filter_prepare(OidnFilter *filter);
OidnError filter_denoise(OidnFilter *filter);

#endif
