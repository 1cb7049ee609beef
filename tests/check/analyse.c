#include "check/analyse.h"

#include "check/denoise.h"

lobecl_status analyse(const Frame *frame, ViewNeed need, Analysis *analysis)
{
    Image images[ROLE_COUNT] = {{0}};
    for (Role role = 0; role < STILL_ROLES; role++) {
        const lobecl_layout layout = layout_of(frame->passes[role]);
        if (frame->passes[role].values)
            assert_ok(lcl_image_view("pass", frame->passes[role].values, &layout, &images[role]));
    }
    return lcl_analyse(images, frame->camera.struct_size ? &frame->camera : NULL, need, analysis);
}

Analysis analysed(const Frame *frame, ViewNeed need)
{
    Analysis analysis;
    assert_ok(analyse(frame, need, &analysis));
    return analysis;
}
