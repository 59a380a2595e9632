/* TIFF does not say what its pages are. Three kinds of writer say it in the first description. */
#include "file/tiff/tiff.h"

#include <stdlib.h>

static uint64_t multiply(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

uint64_t txs_tiff_series_length(const txs_tiff_series *series)
{
    return multiply(multiply(series->channels.count, series->slices.count), series->frames.count);
}

/* The text after the key and any quotation mark, or "" if there is none. */
static const char *find_value(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    if (!found)
        return "";
    found += strlen(key);
    return found + (*found == '"' || *found == '\'');
}

static uint64_t find_count(const char *text, const char *key)
{
    uint64_t count = strtoull(find_value(text, key), NULL, 10);
    return TXS_MAX(count, 1);
}

/* The order has the letters C, Z and T, with the fastest first. */
static txs_tiff_series arrange(uint64_t channels, uint64_t slices, uint64_t frames,
                               const char *order)
{
    txs_tiff_series series = {
        .channels.count = channels, .slices.count = slices, .frames.count = frames};
    uint64_t step = 1;
    for (size_t i = 0; i < 3; i++) {
        struct txs_tiff_axis *axis = order[i] == 'C'   ? &series.channels
                                     : order[i] == 'Z' ? &series.slices
                                                       : &series.frames;
        axis->step = step;
        step = multiply(step, axis->count);
    }
    return series;
}

static txs_tiff_series read_imagej(const char *text, uint64_t pages)
{
    txs_tiff_series series = arrange(find_count(text, "\nchannels="), find_count(text, "\nslices="),
                                     find_count(text, "\nframes="), "CZT");
    uint64_t images = strstr(text, "\nimages=") ? find_count(text, "\nimages=") : pages;
    if (txs_tiff_series_length(&series) != images)
        series = arrange(1, images, 1, "CZT");
    series.is_imagej = true;
    series.is_calibrated = strstr(text, "\ncf=") != NULL;
    series.has_voxel_size = strstr(text, "\nunit=") || strstr(text, "\nspacing=");
    return series;
}

static txs_tiff_series read_ome(const char *text, const txs_tiff_kind *kind)
{
    static const char *const orders[] = {"ZCT", "ZTC", "CTZ", "CZT", "TCZ", "TZC"};
    const char *stated = find_value(text, "DimensionOrder=");
    const char *order = orders[0];
    for (size_t i = 0; strncmp(stated, "XY", 2) == 0 && i < TXS_COUNT(orders); i++)
        order = strncmp(stated + 2, orders[i], 3) == 0 ? orders[i] : order;
    /* The space tells these from PhysicalSizeZ. SizeC counts the samples of a page too. */
    txs_tiff_series series =
        arrange(txs_divide_up(TXS_MIN(find_count(text, " SizeC="), UINT32_MAX), kind->samples),
                find_count(text, " SizeZ="), find_count(text, " SizeT="), order);
    series.has_voxel_size = strstr(text, " PhysicalSize") != NULL;
    return series;
}

/* Such as {"shape": [2, 30, 512, 512]}. The last axis that a page does not hold has the slices. */
static txs_tiff_series read_shape(const char *text, const txs_tiff_kind *kind)
{
    uint64_t sizes[TEXSURF_TENSOR_MAX_AXES];
    size_t axes = 0;
    const char *next = find_value(text, "\"shape\": [");
    for (char *end; axes < TXS_COUNT(sizes) && (sizes[axes] = strtoull(next, &end, 10)); axes++)
        next = end + (*end == ',');

    uint64_t page = multiply((uint64_t)kind->width * kind->height, kind->samples);
    for (uint64_t held = 1; axes > 0 && held < page;)
        held = multiply(held, sizes[--axes]);
    while (axes > 0 && sizes[axes - 1] == 1)
        axes--;
    uint64_t frames = 1;
    for (size_t axis = 0; axis + 1 < axes; axis++)
        frames = multiply(frames, sizes[axis]);
    return arrange(1, axes ? sizes[axes - 1] : 1, frames, "CZT");
}

txs_tiff_series txs_tiff_read_series(const char *description, const txs_tiff_kind *kind,
                                     uint64_t pages)
{
    const char *text = description ? description : "";
    if (strncmp(text, "ImageJ=", strlen("ImageJ=")) == 0)
        return read_imagej(text, pages);
    if (strstr(text, "<OME") && strstr(text, "DimensionOrder="))
        return read_ome(text, kind);
    if (text[0] == '{' && strstr(text, "\"shape\": [")) {
        txs_tiff_series series = read_shape(text, kind);
        /* Each array that is appended to a file has a description of its own. */
        if (txs_tiff_series_length(&series) >= pages)
            return series;
    }
    return arrange(1, pages, 1, "CZT");
}
