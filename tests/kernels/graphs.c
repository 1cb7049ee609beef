/* Graphs as data: their memory, their halo, and how often they are compiled. */
#include "api/handles.h"
#include "check/denoise.h"
#include "check/inputs.h"
#include "groups.h"
#include "methods/classic/planner.h"
#include "methods/neural/planner.h"
#include "net/implementations.h"
#include "ref/twin.h"

typedef struct Planned {
    Request request;
    Graph graph;
    MemoryPlan memory;
} Planned;

static void release_planned(void *resource)
{
    Planned *planned = resource;
    lcl_graph_release(&planned->graph);
    lcl_memory_plan_release(&planned->memory);
}

static Planned *begin_graph(int width, int height)
{
    Planned *planned = test_memory(sizeof *planned);
    release_later(release_planned, planned);
    const Tiling whole = lcl_tiling_none(width, height);
    lcl_graph_begin(&planned->graph, lcl_tile_at(&whole, 0));
    return planned;
}

/* What the device would be asked for, with floats for the roles before `end`. No pixel is read. */
static double bytes_a_pixel(FilterKind filter, int width, int height, int color_channels, Role end)
{
    Planned *planned = begin_graph(width, height);
    Request *request = &planned->request;
    request->settings = lcl_settings_default(filter);
    for (Role role = 0; role < end; role++) {
        const int channels = role == ROLE_COLOR                   ? color_channels
                             : lcl_role_kind(role) == KIND_SCALAR ? 1
                                                                  : 3;
        const Image like = {.width = width, .height = height, .channels = channels};
        request->inputs[role] = lcl_image_packed_like(&like, planned);
    }
    request->result = request->inputs[ROLE_COLOR];
    Model *model;
    assert_ok(lcl_model_built_in(QUALITY_BALANCED, &model));
    release_later(free, model);
    const Analysis analysis = lcl_analysis_neutral();
    if (filter == FILTER_AUTO)
        lcl_plan_neural(request, &analysis, model, lcl_implementation_for(ABILITY_HALVES, NULL),
                        &planned->graph);
    else
        assert_ok(lcl_plan_classic(request, &analysis, &lcl_fitted, &planned->graph));
    assert_ok(lcl_memory_plan(&planned->graph, &planned->memory));
    return (double)planned->memory.need.total / width / height;
}

static void balanced_takes_200_bytes_a_pixel_at_most(void **state)
{
    (void)state;
    const double guided = bytes_a_pixel(FILTER_AUTO, 1920, 1080, 3, ROLE_VARIANCE);
    const double split = bytes_a_pixel(FILTER_AUTO, 1920, 1080, 4, STILL_ROLES);
    print_message("%.1f bytes a pixel, and %.1f with alpha and every pass\n", guided, split);
    assert_between(guided, 100, 200);
    assert_at_most(split, 320);
}

static void the_largest_frames_overflow_no_size(void **state)
{
    (void)state;
    static const int SIZES[][2] = {{16384, 16384}, {65536, 4096}, {4097, 65520}};
    for (FilterKind filter = FILTER_AUTO; filter <= FILTER_DISTRIBUTION; filter++) {
        const double usual = bytes_a_pixel(filter, 1920, 1080, 4, STILL_ROLES);
        for (size_t i = 0; i < COUNT_OF(SIZES); i++)
            assert_near(bytes_a_pixel(filter, SIZES[i][0], SIZES[i][1], 4, STILL_ROLES) / usual, 1,
                        0.05);
    }
}

static TensorId add_window(Graph *graph, TensorId source, TensorId other, int reach, int spacing)
{
    const TensorId target = lcl_graph_planes(graph, 1);
    Step *step = lcl_graph_step(graph, "", "window", "none");
    lcl_step_window(step, reach, spacing, 1);
    STEP_TENSORS(step, source, other, WRITTEN(target));
    return target;
}

static void the_halo_follows_the_longest_path_and_memory_the_lifetimes(void **state)
{
    (void)state;
    Planned *planned = begin_graph(64, 64);
    Graph *graph = &planned->graph;
    const Image image =
        lcl_image_packed_like(&(Image){.width = 64, .height = 64, .channels = 1}, graph);
    const TensorId input = lcl_graph_input(graph, &image, NULL);
    const TensorId kept = add_window(graph, input, NO_TENSOR, 5, 1);
    TensorId latest = add_window(graph, input, NO_TENSOR, 1, 1);
    for (int i = 0; i < 10; i++)
        latest = add_window(graph, latest, NO_TENSOR, 1, 2);
    add_window(graph, latest, kept, 3, 1);
    assert_int_equal(lcl_graph_halo(graph, 0), 1 + 10 * 2 + 3);
    assert_ok(lcl_memory_plan(graph, &planned->memory));
    /* The input, the one that is kept, and two that take turns. */
    assert_int_equal(planned->memory.slot_count, 4);
}

static void a_shape_is_compiled_once(void **state)
{
    (void)state;
    lobecl_filter *filter = filter_with_inputs("auto", "geometry", (Size){41, 23}, NOISY);
    run_filter(filter);
    const Compiled *first = filter->executor.compiled;
    cl_mem buffer = filter->executor.arenas[0].slots[0].buffer.memory;
    const double exposure = filter->denoiser.analysis.exposure;
    const Image *color = &filter->denoiser.request.inputs[ROLE_COLOR];
    FOR_PIXELS (*color, x, y)
        lcl_image_store(color, x, y, 1, 50 * lcl_image_sample(color, x, y, 1));
    assert_ok(lobecl_filter_set(filter, "sigma-normal", "0.3"));
    run_filter(filter);
    assert_that(filter->denoiser.analysis.exposure != exposure);
    assert_that(filter->executor.compiled == first && !first->next);
    assert_that(filter->executor.arenas[0].slots[0].buffer.memory == buffer);

    assert_ok(lobecl_filter_set(filter, "radius", "2"));
    run_filter(filter);
    assert_that(filter->executor.compiled->next == first);
}

int test_graphs(void)
{
    const struct CMUnitTest tests[] = {
        TEST(balanced_takes_200_bytes_a_pixel_at_most), TEST(the_largest_frames_overflow_no_size),
        TEST(the_halo_follows_the_longest_path_and_memory_the_lifetimes),
        TEST(a_shape_is_compiled_once)};
    return cmocka_run_group_tests_name("graphs", tests, NULL, NULL);
}
