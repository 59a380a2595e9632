#include "fuzz/probe.h"

#include <arpa/inet.h>
#include <stdbool.h>
#include <string.h>
#include <zlib.h>

enum {
    MAX_BYTES = 1 << 13, /* Keeps each run short. */
    CHOICES = 12,
    FORMATS = TEXSURF_FORMAT_BC7_SRGB,
    SHAPES = TEXSURF_SHAPE_CUBE_LAYERED,
};

static texsurf_error failure;

static bool is_printable(const char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            return false;
    }
    return true;
}

static const char *check_notes(const texsurf_report *report)
{
    for (size_t i = 0; i < texsurf_report_get_count(report); i++) {
        if (!is_printable(texsurf_report_get_entry(report, i)->message))
            return "a note is not escaped";
    }
    return NULL;
}

static const char *check_saving(const texsurf_image *image, texsurf_file_type type,
                                texsurf_report *report)
{
    void *data;
    size_t size;
    if (texsurf_file_save_memory(image, TEXSURF_SAVE_OPTIONS(.type = type, .report = report), &data,
                                 &size, &failure) != TEXSURF_OK)
        return failure.message;
    texsurf_image *copy;
    texsurf_status status = texsurf_file_load_memory(data, size, NULL, &copy, &failure);
    texsurf_file_free(data);
    if (status != TEXSURF_OK)
        return failure.message;

    uint64_t bytes = texsurf_image_get_size(image);
    bool holds_all = texsurf_file_type_get_features(type) & TEXSURF_FILE_HOLDS_ALL;
    bool kept = !holds_all || (texsurf_image_get_size(copy) == bytes &&
                               memcmp(texsurf_image_get_data(copy, 0),
                                      texsurf_image_get_data(image, 0), bytes) == 0);
    texsurf_image_release(copy);
    return kept ? NULL : "the texels changed in a round trip";
}

static const char *check_loading(const unsigned char *data, size_t size,
                                 texsurf_load_options *options, texsurf_file_type saved_type)
{
    options->max_bytes = MAX_BYTES;
    if (texsurf_report_create(&options->report, &failure) != TEXSURF_OK)
        return failure.message;
    texsurf_image *image;
    const char *fault = NULL;
    if (texsurf_file_load_memory(data, size, options, &image, &failure) == TEXSURF_OK)
        fault = check_saving(image, saved_type, options->report);
    else if (!failure.rule || !is_printable(failure.message))
        fault = failure.message;
    fault = fault ? fault : check_notes(options->report);
    texsurf_image_release(image);
    texsurf_report_release(options->report);
    return fault;
}

const char *probe(texsurf_file_type type, const unsigned char *data, size_t size)
{
    unsigned char choice[CHOICES] = {0};
    if (size >= CHOICES)
        memcpy(choice, data + size - CHOICES, CHOICES);
    /* Raw data cannot be read back without a descriptor. */
    texsurf_file_type saved_type = choice[0] % 16U;
    if (!(texsurf_file_type_get_features(saved_type) & TEXSURF_FILE_CAN_WRITE) ||
        saved_type == TEXSURF_FILE_RAW)
        saved_type = 1U + choice[0] % TEXSURF_FILE_DDS;
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = choice[1] % (SHAPES + 1), .format = choice[2] % (FORMATS + 1),
                            .levels = choice[3] % 4U);
    texsurf_load_options options = *TEXSURF_LOAD_OPTIONS(.type = type, .desc = &desc);
    if (type == TEXSURF_FILE_RAW) {
        desc.width = choice[4] % 16U;
        desc.height = choice[5] % 4U;
        desc.depth = choice[6] % 3U;
        desc.layers = choice[7] % 3U;
        options.offset = (uint64_t)(signed char)choice[8];
        options.byte_order = choice[9] % 2U;
        options.channels = choice[10] % 2U * 3;
    }
    const char *fault = check_loading(data, size, &options, saved_type);
    return fault ? fault : check_loading(data, size, TEXSURF_LOAD_OPTIONS(type), saved_type);
}

/* Takes one of `count` choices out of a seed. */
static uint32_t choose(uint64_t *seed, uint32_t count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % count;
}

static texsurf_array_desc choose_desc(uint64_t *seed)
{
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(1 + choose(seed, SHAPES));
    desc.format = 1 + choose(seed, FORMATS);
    desc.width = 1 + choose(seed, 5);
    desc.levels = choose(seed, 2) ? TEXSURF_LEVELS_ALL : 1;
    if (desc.shape != TEXSURF_SHAPE_1D && desc.shape != TEXSURF_SHAPE_1D_LAYERED)
        desc.height = desc.width;
    if (desc.shape == TEXSURF_SHAPE_3D)
        desc.depth = 2;
    else if (desc.shape > TEXSURF_SHAPE_3D && desc.shape != TEXSURF_SHAPE_CUBE)
        desc.layers = 2;
    return desc;
}

unsigned char *create_seed(texsurf_file_type type, uint64_t seed, size_t *size)
{
    texsurf_array_desc desc = choose_desc(&seed);
    texsurf_image *image;
    if (texsurf_image_create(&desc, &image, NULL) != TEXSURF_OK)
        return NULL;
    unsigned char *texels = texsurf_image_get_data(image, 0);
    for (uint64_t i = 0; i < texsurf_image_get_size(image); i++)
        texels[i] = (unsigned char)choose(&seed, 256);
    texsurf_image_set_metadata(image, "KTXorientation", "ru", 3, NULL);
    texsurf_image_set_metadata(image, "KTXswizzle", "rrrg", 5, NULL);

    void *data;
    texsurf_compression compression = type == TEXSURF_FILE_KTX2 ? choose(&seed, 3) : 0;
    texsurf_file_save_memory(image, TEXSURF_SAVE_OPTIONS(type, compression), &data, size, NULL);
    texsurf_image_release(image);
    return data;
}

void mend_checksums(unsigned char *data, size_t size)
{
    enum {
        SIGNATURE = 8,
        WORD = 4,
        FRAME = 3 * WORD /* Length, name and checksum. */
    };
    uint32_t length;
    for (size_t at = SIGNATURE; at + FRAME <= size; at += FRAME + length) {
        memcpy(&length, data + at, WORD);
        length = ntohl(length);
        if (length > size - at - FRAME)
            return;
        uint32_t checksum = htonl((uint32_t)crc32(0, data + at + WORD, WORD + length));
        memcpy(data + at + WORD + WORD + length, &checksum, WORD);
    }
}
