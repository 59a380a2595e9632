/* The library's main paths, written so that a sweep can fail any step of them. */
#ifndef TESTS_FAULTS_PATHS_H
#define TESTS_FAULTS_PATHS_H

#include "support/probes.h"

enum {
    SCENE_SLOTS = 3
};

/* Objects that are released together. */
typedef struct scene {
    texsurf_context *contexts[SCENE_SLOTS];
    texsurf_stream *streams[SCENE_SLOTS];
    texsurf_event *events[SCENE_SLOTS];
    texsurf_buffer *buffers[SCENE_SLOTS];
    texsurf_array *arrays[SCENE_SLOTS];
    texsurf_tile_pool *pools[SCENE_SLOTS];
    texsurf_frame *frames[SCENE_SLOTS];
    texsurf_semaphore *semaphores[SCENE_SLOTS];
    texsurf_texture *textures[SCENE_SLOTS];
    texsurf_surface *surfaces[SCENE_SLOTS];
    texsurf_module *modules[SCENE_SLOTS];
    texsurf_kernel *kernels[SCENE_SLOTS];
    texsurf_image *images[SCENE_SLOTS];
    texsurf_program *program;
    texsurf_profile *profile;
    texsurf_report *report;
    unsigned loans; /* That are not over. */
} scene;

/* Fill the primary context of device 0 with handles for paths to borrow. */
void make_lender(scene *lender);

void release_scene(scene *scene);

typedef struct path {
    const char *name;
    /* It leaves its objects in own, and makes no assertion, since those allocate. */
    void (*run)(scene *own, const scene *lender);
} path;

/* Each ends with a row of zeros. The second's paths need no driver. */
extern const path gpu_paths[];
extern const path host_paths[];

/* The sweep judges a step's failure, and says whether to try the step again. */
bool step_failed(const char *step, texsurf_status status);
void note_wrong(const char *expectation);

#endif
