/*
 * Random video descriptors, put to both the checks and the driver. TEXSURF_VIDEO_TRIALS is their
 * number, and TEXSURF_VIDEO_FIRST the seed of the first.
 */
#include "core/verdicts/draw.h"
#include "support/driver.h"
#include "support/gpu.h"

#include <stdio.h>

enum {
    VIDEO_FLAG = 0x100,
    ARRAY_FLAGS = CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_TEXTURE_GATHER,
    MOST_TEXELS = 1 << 22,
    /* Destroyed one by one, arrays would have the driver unmap and map memory for every trial. */
    SPENT_ARRAYS = 128,
};

/* The formats in the order of our constants, with the channels that each takes. */
static const unsigned formats[][2] = {
    {0xb0, 3}, {0x9f, 3}, {0xa1, 3}, {0xa2, 3}, {0xa3, 3}, {0xa4, 3}, {0xb4, 3}, {0xb5, 3},
    {0xb2, 3}, {0xb3, 3}, {0xa5, 4}, {0xa6, 2}, {0xa7, 2}, {0xa8, 4}, {0xa9, 1}, {0xb1, 4}};

typedef struct video_trial {
    texsurf_video_format format;
    unsigned levels; /* 0 is a plain array. */
    CUDA_ARRAY3D_DESCRIPTOR desc;
    CUarray array;
    CUmipmappedArray chain;
} video_trial;

typedef struct counts {
    unsigned accepted, refused, stricter, frames, disagreements;
} counts;

static size_t draw_size(rng *rng)
{
    if (one_in(rng, 6))
        return (ONE_OF(rng, size_t, 4096, 16384, 32768, 65536, 131072) +
                random_between(rng, 0, 4)) -
               2;
    return one_in(rng, 12) ? random_between(rng, 0, 40) : 2 * random_between(rng, 1, 300);
}

static video_trial draw_trial(rng *rng)
{
    video_trial trial = {.format = random_between(rng, 1, COUNT_OF(formats))};
    CUDA_ARRAY3D_DESCRIPTOR *desc = &trial.desc;
    desc->Format = (CUarray_format)formats[trial.format - 1][0];
    desc->NumChannels = one_in(rng, 12) ? random_between(rng, 0, 5) : formats[trial.format - 1][1];
    desc->Width = draw_size(rng);
    desc->Height = draw_size(rng);
    desc->Flags = VIDEO_FLAG;
    desc->Flags |= one_in(rng, 2) ? CUDA_ARRAY3D_SURFACE_LDST : 0;
    desc->Flags |= one_in(rng, 6) ? CUDA_ARRAY3D_TEXTURE_GATHER : 0;
    if (one_in(rng, 4)) {
        desc->Flags |= CUDA_ARRAY3D_LAYERED;
        desc->Depth = random_between(rng, 0, 6);
        desc->Depth += one_in(rng, 4) ? 2045 : 0;
    } else if (one_in(rng, 20)) {
        desc->Depth = random_between(rng, 1, 6);
    }
    if (one_in(rng, 4))
        desc->Flags ^= 1U << random_between(rng, 0, 9);
    if (desc->Flags & CUDA_ARRAY3D_CUBEMAP) {
        desc->Height = desc->Width;
        desc->Depth = 6;
    }
    trial.levels = one_in(rng, 8) ? random_between(rng, 1, 2) : 0;
    return trial;
}

static void disagree(counts *counts, const video_trial *trial, const char *what)
{
    const CUDA_ARRAY3D_DESCRIPTOR *desc = &trial->desc;
    if (++counts->disagreements <= 60)
        printf("%s x %u, %zux%zux%zu, flags 0x%x, %u levels: %s\n",
               texsurf_video_format_get_name(trial->format), desc->NumChannels, desc->Width,
               desc->Height, desc->Depth, desc->Flags, trial->levels, what);
}

static bool has_the_drivers_plane(CUarray array, const texsurf_frame_desc *frame, uint32_t index)
{
    CUarray plane;
    texsurf_array_desc ours, theirs;
    CUDA_ARRAY3D_DESCRIPTOR desc;
    bool expected =
        texsurf_frame_desc_get_plane(frame, index, &ours, sizeof ours, NULL) == TEXSURF_OK;
    if (DRIVER(cuArrayGetPlane)(&plane, array, index) != CUDA_SUCCESS)
        return !expected;
    ASSERT_DRIVER(cuArray3DGetDescriptor, &desc, plane);
    ASSERT_OK(texsurf_storage_get_desc(
        TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_ARRAY, .desc = &desc, .desc_size = sizeof desc),
        &theirs, sizeof theirs, &err));
    texsurf_format_info our_info, their_info;
    texsurf_format_get_info(ours.format, &our_info, sizeof our_info);
    texsurf_format_get_info(theirs.format, &their_info, sizeof their_info);
    return expected && ours.shape == theirs.shape && ours.width == theirs.width &&
           ours.height == theirs.height && ours.layers == theirs.layers &&
           our_info.channels == their_info.channels &&
           our_info.channel_bits == their_info.channel_bits;
}

/* Where a frame's descriptor can say the same, it gets the same verdict, and the same planes. */
static void judge_as_frame(counts *counts, const video_trial *trial)
{
    const CUDA_ARRAY3D_DESCRIPTOR *desc = &trial->desc;
    bool layered = desc->Flags & CUDA_ARRAY3D_LAYERED;
    if (trial->format >= TEXSURF_VIDEO_YUY2 || desc->NumChannels != 3 || trial->levels ||
        (desc->Flags & ~(unsigned)(ARRAY_FLAGS | CUDA_ARRAY3D_LAYERED)) != VIDEO_FLAG ||
        layered != (desc->Depth != 0))
        return;
    const texsurf_frame_desc *frame = TEXSURF_FRAME_DESC(
            .format = trial->format, .width = (uint32_t)desc->Width,
            .height = (uint32_t)desc->Height, .layers = (uint32_t)desc->Depth,
            .shape = layered ? TEXSURF_SHAPE_2D_LAYERED : TEXSURF_SHAPE_2D,
            .flags = (desc->Flags & CUDA_ARRAY3D_SURFACE_LDST ? TEXSURF_ARRAY_SURFACE : 0U) |
                     (desc->Flags & CUDA_ARRAY3D_TEXTURE_GATHER ? TEXSURF_ARRAY_GATHER : 0U));
    counts->frames++;
    bool passes =
        texsurf_check_frame(texsurf_context_get_profile(gpu), frame, NULL, &err) == TEXSURF_OK;
    if (passes != (trial->array != NULL))
        disagree(counts, trial, passes ? "the driver refuses a frame that passes" : err.message);
    for (uint32_t plane = 0; plane < 4 && passes && trial->array; plane++) {
        if (!has_the_drivers_plane(trial->array, frame, plane))
            disagree(counts, trial, "a plane differs");
    }
}

static void judge(counts *counts, video_trial *trial)
{
    const texsurf_profile *profile = texsurf_context_get_profile(gpu);
    const CUDA_ARRAY3D_DESCRIPTOR *desc = &trial->desc;
    CUresult result = trial->levels
                          ? DRIVER(cuMipmappedArrayCreate)(&trial->chain, desc, trial->levels)
                          : DRIVER(cuArray3DCreate)(&trial->array, desc);
    ck_assert_int_ne(result, CUDA_ERROR_OUT_OF_MEMORY);
    if (result != CUDA_SUCCESS) {
        trial->array = NULL;
        trial->chain = NULL;
    }
    texsurf_status status =
        trial->levels
            ? texsurf_check_raw_mipmapped(profile, desc, sizeof *desc, trial->levels, NULL, &err)
            : texsurf_check_raw_array(profile, desc, sizeof *desc, NULL, &err);
    texsurf_rule_info rule;
    texsurf_rule_get_info(err.rule, &rule, sizeof rule);

    if ((status == TEXSURF_OK) == (result == CUDA_SUCCESS))
        ++*(status == TEXSURF_OK ? &counts->accepted : &counts->refused);
    else if (status != TEXSURF_OK && rule.source == TEXSURF_RULE_SOURCE_STRICTER)
        counts->stricter++;
    else
        disagree(counts, trial, status ? err.message : "the driver refuses what passes");
    judge_as_frame(counts, trial);
}

static void destroy(video_trial *trial)
{
    if (trial->array)
        ASSERT_DRIVER(cuArrayDestroy, trial->array);
    if (trial->chain)
        ASSERT_DRIVER(cuMipmappedArrayDestroy, trial->chain);
}

static unsigned long number_from(const char *variable, unsigned long otherwise)
{
    const char *text = getenv(variable);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

START_TEST(the_driver_agrees_on_video)
{
    static video_trial spent[SPENT_ARRAYS];
    unsigned long trials = number_from("TEXSURF_VIDEO_TRIALS", 3000);
    unsigned long first = number_from("TEXSURF_VIDEO_FIRST", 0);
    counts counts = {0};
    ASSERT_OK(texsurf_context_push(gpu, &err));
    for (unsigned long index = first; index < first + trials; index++) {
        video_trial *trial = &spent[index % SPENT_ARRAYS];
        rng rng = {random_u64(&(struct rng){index})};
        destroy(trial);
        do
            *trial = draw_trial(&rng);
        while ((trial->desc.Width + 64) * (trial->desc.Height + 8) * (trial->desc.Depth + 1) >
               MOST_TEXELS);
        judge(&counts, trial);
    }
    for (size_t i = 0; i < SPENT_ARRAYS; i++)
        destroy(&spent[i]);
    ASSERT_OK(texsurf_context_pop(gpu, &err));

    printf("%lu video descriptors: both accept %u, both refuse %u, stricter %u, disagree %u; %u "
           "were frames too\n",
           trials, counts.accepted, counts.refused, counts.stricter, counts.disagreements,
           counts.frames);
    ck_assert_uint_eq(counts.disagreements, 0);
    ck_assert_uint_ge(counts.accepted, trials / 5);
    ck_assert_uint_ge(counts.refused, trials / 5);
}
END_TEST

SUITE("video-verdicts")
{
    tcase_add_test(tests, the_driver_agrees_on_video);
}
