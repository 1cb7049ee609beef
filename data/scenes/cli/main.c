/* lobecl-trace renders noisy versions and a reference of random scenes or of the sample. */
#include "base/system.h"
#include "cli/options.h"
#include "cli/output.h"
#include "compose/animation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A set leaves out the passes that only the sample's Blender layers need. */
enum { SET_PLANES = PASS_TRANSMISSION, VECTOR_PLANES = 4 };

typedef struct Job {
    const Options *options;
    size_t pixels;
    Renderer *renderer;
    Scene *scene;
    float *planes, *vectors;
    Animation animation;
    char name[16]; /* of the current scene */
    Drawn drawn;
    Crop crop;
    char path[FILENAME_MAX];
    double started, render_seconds;
} Job;

static double seconds_now(void)
{
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static const char *path_ending(Job *job, const char *ending)
{
    snprintf(job->path, sizeof job->path, "%s/%s%s", job->options->folder, job->name, ending);
    return job->path;
}

static lobecl_status write_versions(Job *job, const int *samples, Random noise, const char *ending)
{
    const Options *o = job->options;
    const int kept = o->studio ? PASS_PLANES : SET_PLANES;
    const double start = seconds_now();
    /* Each version overwrites the planes that the one before does not keep. */
    for (int i = 0; i < o->versions; i++)
        TRY(render_passes(job->renderer,
                          (Shot){o->width, o->height, samples[i], random_bits(&noise)},
                          job->planes + job->pixels * kept * i));
    job->render_seconds += seconds_now() - start;
    return write_npy(path_ending(job, ending), job->planes,
                     (int[]){o->versions, kept, o->height, o->width}, 4);
}

/* Frames that move take the place of the versions. It leaves the middle one loaded. */
static lobecl_status write_frames(Job *job, int samples, Random noise)
{
    const Options *o = job->options;
    Shot shot = {o->width, o->height, samples, 0};
    for (int i = 0, time = -(o->length / 2); i < o->length; i++, time++) {
        float *passes = job->planes + job->pixels * SET_PLANES * i;
        TRY(load_moment(job->renderer, &job->animation, time, job->scene));
        shot.seed = random_bits(&noise);
        TRY(render_passes(job->renderer, shot, passes));
        find_vectors(&job->animation, time, job->crop, passes,
                     job->vectors + job->pixels * VECTOR_PLANES * i);
    }
    TRY(write_npy(path_ending(job, ".npy"), job->planes,
                  (int[]){o->length, SET_PLANES, o->height, o->width}, 4));
    TRY(write_npy(path_ending(job, ".motion.npy"), job->vectors,
                  (int[]){o->length, VECTOR_PLANES, o->height, o->width}, 4));
    for (int time = o->scored - 1; time > 0; time--) {
        char ending[32];
        snprintf(ending, sizeof ending, ".reference%d.npy", time);
        TRY(load_moment(job->renderer, &job->animation, time, job->scene));
        shot = (Shot){o->width, o->height, o->reference, random_bits(&noise)};
        TRY(render_reference(job->renderer, shot, job->planes));
        TRY(write_npy(path_ending(job, ending), job->planes,
                      (int[]){REFERENCE_PLANES, o->height, o->width}, 3));
    }
    return load_moment(job->renderer, &job->animation, 0, job->scene);
}

static void choose_samples(const Options *o, Random *random, int *samples)
{
    for (int i = 0; i < o->versions; i++) {
        samples[i] = o->samples[i];
        if (o->sample_range) {
            const float drawn = log_uniform(random, o->samples[0], o->samples[1] + 1);
            samples[i] = (int)fminf(fmaxf(drawn, o->samples[0]), o->samples[1]);
        }
    }
}

/* The description comes last, so that it marks a complete scene. */
static lobecl_status write_scene(Job *job, uint32_t seed)
{
    const Options *o = job->options;
    Random random = random_stream(seed, 1);
    const Shot reference = {o->width, o->height, o->reference, random_bits(&random)};
    int samples[MAX_VERSIONS] = {0};
    choose_samples(o, &random, samples);
    Description description = {&job->scene->stage, job->drawn.kind, job->crop, 1, samples,
                               o->versions,        o->reference};
    if (o->length) {
        TRY(draw_animation(job->renderer, seed, job->scene, job->crop, &job->animation));
        TRY(write_frames(job, samples[0], random));
        for (description.versions = 1; description.versions < o->length; description.versions++)
            samples[description.versions] = samples[0];
    }
    const double start = seconds_now();
    TRY(render_reference(job->renderer, reference, job->planes));
    job->render_seconds += seconds_now() - start;
    float exposure = job->drawn.exposure;
    if (!o->frame[0])
        TRY(measure_exposure(job->planes, job->pixels, &exposure));
    if (!o->studio && exposure > 0)
        description.exposure = exposure;
    TRY(write_npy(path_ending(job, ".reference.npy"), job->planes,
                  (int[]){REFERENCE_PLANES, o->height, o->width}, 3));
    if (!o->length)
        TRY(write_versions(job, samples, random, ".npy"));
    if (o->studio) {
        /* The same paths, ended at their second hit, carry just the direct light. */
        Stage direct = job->scene->stage;
        direct.integrator.max_bounces = 0;
        TRY(renderer_set_stage(job->renderer, &direct));
        TRY(write_versions(job, samples, random, ".direct.npy"));
    }
    return write_description(path_ending(job, ".json"), &description);
}

static lobecl_status write_studio(Job *job)
{
    snprintf(job->name, sizeof job->name, "studio");
    job->drawn.kind = "studio";
    compose_studio(job->scene);
    TRY(renderer_load(job->renderer, job->scene));
    return write_scene(job, 0);
}

/* A frame is 16:9, or as high as the crop if that is more. */
static lobecl_status load_scene(Job *job, uint32_t seed)
{
    const Options *o = job->options;
    Crop *crop = &job->crop;
    if (o->frame[0]) {
        Random random = random_stream(seed, 3);
        crop->frame_width = (int)lroundf(log_uniform(&random, o->frame[0], o->frame[1]));
        const int height = crop->frame_width * 9 / 16;
        crop->frame_height = height > o->height ? height : o->height;
    }
    const Framing framing = {(float)crop->frame_height / crop->frame_width, o->frame[0] > 0};
    TRY(load_random_scene(job->renderer, seed, framing, job->scene, &job->drawn));
    if (!framing.large)
        return LOBECL_OK;
    return load_random_crop(job->renderer, seed, *crop, job->drawn.exposure, &job->scene->stage);
}

static lobecl_status write_set(Job *job)
{
    const Options *o = job->options;
    const double start = seconds_now();
    int done = 0;
    do {
        const int seed = o->first + done;
        snprintf(job->name, sizeof job->name, "%d", seed);
        TRY(load_scene(job, seed));
        TRY(write_scene(job, seed));
    } while (++done < o->count && seconds_now() - job->started < o->seconds);
    printf("%d scenes, %.1f ms each, of which rendering %.1f ms\n", done,
           1000 * (seconds_now() - start) / done, 1000 * job->render_seconds / done);
    return LOBECL_OK;
}

static lobecl_status run(Job *job)
{
    const Options *o = job->options;
    if (strlen(o->folder) + 2 * sizeof job->name >= sizeof job->path)
        return FAIL(LOBECL_ERROR_FILE, "the name of the folder is too long");
    if (!lcl_make_folders(o->folder))
        return FAIL(LOBECL_ERROR_FILE, "cannot create %s: %s", o->folder, strerror(errno));
    job->crop = (Crop){o->width, o->height, o->width, o->height};
    job->pixels = (size_t)o->width * o->height;
    job->scene = malloc(sizeof(Scene));
    const size_t images = o->length ? o->length : o->versions;
    job->planes = calloc(job->pixels, sizeof(float) * PASS_PLANES * images);
    job->vectors = calloc(job->pixels, sizeof(float) * VECTOR_PLANES * images);
    if (!job->scene || !job->planes || !job->vectors)
        return FAIL_MEMORY();
    TRY(renderer_create(o->device, &job->renderer));
    printf("device: %s\n", renderer_device_name(job->renderer));
    fflush(stdout);
    return o->studio ? write_studio(job) : write_set(job);
}

int main(int argc, const char **argv)
{
    Options options;
    Job job = {.options = &options, .started = seconds_now()};
    lobecl_status status = options_parse(argc, argv, &options);
    if (status == LOBECL_OK)
        status = run(&job);
    if (status != LOBECL_OK)
        fprintf(stderr, "lobecl-trace: %s\n", lobecl_last_error());
    renderer_destroy(job.renderer);
    free(job.planes);
    free(job.vectors);
    free(job.scene);
    free(options.folder);
    return status == LOBECL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
