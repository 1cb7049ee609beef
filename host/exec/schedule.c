#include "exec/schedule.h"

#include "base/integers.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void shrink_group(Tuning *tuning, const Device *device, size_t limit)
{
    while ((size_t)tuning->group_width > device->group_shape_limit[0])
        tuning->group_width /= 2;
    while ((size_t)tuning->group_height > device->group_shape_limit[1])
        tuning->group_height /= 2;
    while ((size_t)tuning->group_width * (size_t)tuning->group_height > limit && limit)
        *(tuning->group_height > 1 ? &tuning->group_height : &tuning->group_width) /= 2;
}

static bool tile_fits(const Tuning *tuning, const Step *step)
{
    const long columns = tuning->group_width + 2L * step->reach * step->grid.spacing;
    const long rows = (long)tuning->group_height * tuning->rows + 2L * step->reach;
    return columns * rows * (step->tap_floats | 1) * (long)sizeof(float) <= tuning->local_bytes;
}

/* Rounded up to one of a few sizes, so that layers share programs. */
static int local_weight_floats(const Step *step)
{
    int floats = 2560;
    while (floats < step->block_floats)
        floats *= 2;
    return floats;
}

static Tuning fit_to_layer(Tuning tuning, const Step *step)
{
    const double sums = (double)step->grid.width * step->grid.height * step->blocks;
    tuning.rows = tuning.layer_rows > step->row_cost ? tuning.layer_rows / step->row_cost : 1;
    while (tuning.rows > 2 && sums / tuning.rows < tuning.layer_items)
        tuning.rows /= 2;
    if (tuning.rows == 2 && 2 * sums < tuning.layer_items)
        tuning.rows = 1;
    /* Its work-items do more than a window's, and a CPU's should end close together. */
    tuning.group_height = (tuning.group_height + 1) / 2;
    tuning.turns = (tuning.turns + 3) / 4;
    tuning.tiled &= local_weight_floats(step) * (int)sizeof(float) <= tuning.local_bytes;
    if (tuning.tiled || tuning.span == 1)
        tuning.span = tuning.turns = 1;
    return tuning;
}

/* Narrows the device's tuning to what this step can use. */
static Tuning fit_to_step(Tuning tuning, const Step *step)
{
    if (step->loop == LOOP_BLOCKS)
        return fit_to_layer(tuning, step);
    /* These leave no registers for a second row. */
    if (step->tap_floats > 14 || step->bakeable)
        tuning.rows = 1;
    if (step->loop == LOOP_SCALAR || step->needs_one_lane ||
        (step->user_code && step->user_code->scalar_line)) {
        tuning.span *= tuning.lanes;
        tuning.lanes = 1;
    }
    /* A GPU's registers are dealt out by work-groups, and smaller ones waste fewer. A window's
     * tile then has more halo, which only one that also runs a layer can afford. */
    if (tuning.tiled && (step->loop != LOOP_WINDOW || step->bakeable))
        tuning.group_height = (tuning.group_height + 1) / 2;
    if (step->loop != LOOP_WINDOW) {
        if (tuning.tiled && step->span)
            tuning.span = step->span;
        tuning.tiled = 0;
        tuning.rows = step->rows ? step->rows : 1;
        tuning.turns = lcl_divide_up(tuning.turns, tuning.rows);
    }
    Tuning smaller = tuning;
    while (smaller.tiled && !tile_fits(&smaller, step) && smaller.group_height > 4)
        smaller.group_height /= 2;
    if (!smaller.tiled || !tile_fits(&smaller, step)) {
        tuning.tiled = 0;
        return tuning;
    }
    smaller.span = smaller.turns = 1;
    return smaller;
}

static void define(Text *text, const char *name, int value)
{
    lcl_text_add(text, "#define %s %d\n", name, value);
}

/* Whether each work-group makes just one block of a layer's outputs. */
static bool splits_blocks(const Tuning *tuning, const Step *step)
{
    return step->loop == LOOP_BLOCKS && tuning->span == 1;
}

static void define_window(Text *text, const Tuning *tuning, const Step *step, bool is_gpu)
{
    define(text, "REACH", step->reach);
    define(text, "TILED", tuning->tiled);
    /* A CPU gains nothing from knowing it, and then builds one program for all passes. */
    if (is_gpu || tuning->tiled)
        define(text, "SPACING", step->grid.spacing);
    if (tuning->tiled) {
        define(text, "GROUP_WIDTH", tuning->group_width);
        define(text, "GROUP_HEIGHT", tuning->group_height);
        define(text, "TAP_FLOATS", step->tap_floats);
    }
}

static void define_blocks(Text *text, const Tuning *tuning, const Step *step)
{
    define(text, "BLOCK_A_GROUP", splits_blocks(tuning, step));
    if (tuning->tiled)
        define(text, "LOCAL_WEIGHTS", local_weight_floats(step));
}

/* As bit patterns, which no compiler can round. */
static void define_baked_weights(Text *text, const Step *step)
{
    lcl_text_add(text, "#define BAKED_WEIGHTS ");
    for (size_t i = 0; i < step->bakeable_count; i++) {
        uint32_t bits;
        memcpy(&bits, &step->bakeable[i], sizeof bits);
        lcl_text_add(text, "0x%08lx,", (unsigned long)bits);
    }
    lcl_text_add(text, "\n");
}

static lobecl_status get_program(Runtime *runtime, const Tuning *tuning, const Step *step,
                                 const Program **program)
{
    const bool is_gpu = runtime->device->info.type == LOBECL_DEVICE_GPU;
    Text text = {0};
    define(&text, "LANES", tuning->lanes);
    define(&text, "NATIVE_MATH", is_gpu);
    define(&text, "SPAN", tuning->span);
    define(&text, "TURNS", tuning->turns);
    define(&text, "ROWS", tuning->rows);
    if (step->loop == LOOP_WINDOW)
        define_window(&text, tuning, step, is_gpu);
    if (step->loop == LOOP_GROUPS)
        define(&text, "LARGE_CACHE", tuning->large_cache);
    if (step->loop == LOOP_BLOCKS)
        define_blocks(&text, tuning, step);
    if (step->bakeable && tuning->bakes)
        define_baked_weights(&text, step);
    for (const Define *own = step->defines; own->name; own++)
        define(&text, own->name, own->value);
    const lobecl_status status =
        text.failed
            ? FAIL_MEMORY()
            : lcl_program_get(runtime, step->file, text.characters,
                              step->user_code ? step->user_code->source.characters : "", program);
    free(text.characters);
    return status;
}

static size_t band_rows(const Tuning *tuning, const Step *step, const Range *range)
{
    /* A step of unknown cost is taken to compare patches or distributions at each tap. */
    enum { TAP_OPERATIONS = 200 };
    const double side = 2.0 * step->reach + 1;
    const double each =
        step->cost.operations > 0 ? step->cost.operations : side * side * TAP_OPERATIONS;
    const double millions = each * step->grid.width * step->grid.height * 1e-6;
    const double bands = tuning->launch_work ? ceil(millions / tuning->launch_work) : 1;
    return (size_t)ceil((double)range->groups[1] / fmax(bands, 1));
}

static lobecl_status lay_out_groups(Runtime *runtime, const Tuning *tuning, const Step *step,
                                    Launch *launch)
{
    const Tuning own = {.lanes = step->needs_one_lane ? 1 : tuning->lanes,
                        .rows = 1,
                        .span = 1,
                        .turns = 1,
                        .large_cache = tuning->large_cache};
    TRY(get_program(runtime, &own, step, &launch->program));
    launch->range = (Range){{(size_t)lcl_divide_up(step->grid.width, step->group.width),
                             (size_t)lcl_divide_up(step->grid.height, step->group.height)},
                            {(size_t)step->group.items, 1},
                            0};
    launch->band_rows = band_rows(tuning, step, &launch->range);
    return LOBECL_OK;
}

static lobecl_status lay_out(Runtime *runtime, const Tuning *tuning, const Step *step,
                             Launch *launch)
{
    if (step->loop == LOOP_GROUPS)
        return lay_out_groups(runtime, tuning, step, launch);
    Tuning own = *tuning;
    shrink_group(&own, runtime->device, runtime->device->group_limit);
    own = fit_to_step(own, step);
    TRY(get_program(runtime, &own, step, &launch->program));
    /* A kernel's own limit shows only once it is built, and a tile's shape is built in. */
    if (own.tiled &&
        (size_t)own.group_width * (size_t)own.group_height > launch->program->group_limit) {
        own.tiled = 0;
        TRY(get_program(runtime, &own, step, &launch->program));
    }
    shrink_group(&own, runtime->device, launch->program->group_limit);

    const Grid *grid = &step->grid;
    const int band = own.group_height * own.turns * own.rows * grid->spacing;
    const size_t blocks = splits_blocks(&own, step) ? (size_t)step->blocks : 1;
    launch->range = (Range){
        {(size_t)lcl_divide_up(grid->width, own.group_width * own.span * own.lanes) * blocks,
         (size_t)lcl_divide_up(grid->height, band) * (size_t)grid->spacing},
        {(size_t)own.group_width, (size_t)own.group_height},
        0};
    launch->band_rows = band_rows(tuning, step, &launch->range);
    return LOBECL_OK;
}

/* The line of the user's file that a compiler's message names, or 0, with `cause` at the rest of
 * the message. Compilers write FILE:LINE:COLUMN: or "FILE", line LINE: */
static int find_blamed_line(const char *message, const char **cause)
{
    *cause = message;
    const char *mark = strstr(message, USER_CODE_MARK);
    if (!mark)
        return 0;
    char *end;
    const int line = (int)strtol(mark + strcspn(mark, "0123456789"), &end, 10);
    const char *rest = strstr(end, ": ");
    *cause = rest ? rest + 2 : end;
    if (strncmp(*cause, "error: ", strlen("error: ")) == 0)
        *cause += strlen("error: ");
    return line;
}

/* A user's weight that does not compile for vectors gets another try without them. */
lobecl_status lcl_schedule(Runtime *runtime, const Tuning *tuning, const Step *step, Launch *launch)
{
    UserCode *file = step->user_code;
    lobecl_status status = lay_out(runtime, tuning, step, launch);
    if (!file)
        return status;
    const char *path = file->path.characters, *cause;
    if (status == LOBECL_ERROR_FILE && tuning->lanes > 1 && !file->scalar_line) {
        const int line = find_blamed_line(lobecl_last_error(), &cause);
        file->scalar_line = line ? line : 1;
        file->scalar_cure = "keep what differs between pixels in a float, float3 or bool, and use "
                            "only the .x, .y and .z of a float3";
        status = lay_out(runtime, tuning, step, launch);
    }
    if (status == LOBECL_ERROR_FILE) {
        const int line = find_blamed_line(lobecl_last_error(), &cause);
        return line ? FAIL(status, "%s:%d: %s", path, line, cause)
                    : FAIL(status, "%s does not compile: %s", path, cause);
    }
    if (status == LOBECL_OK && tuning->lanes > 1 && file->scalar_line && !file->has_warned) {
        lcl_log(runtime->log, LOBECL_LOG_WARNING,
                "%s:%d: this keeps the CPU from using vectors, which makes the filter several "
                "times slower: %s",
                path, file->scalar_line, file->scalar_cure);
        file->has_warned = true;
    }
    return status;
}
