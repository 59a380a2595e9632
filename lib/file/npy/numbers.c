/* An NPY file's numbers, brought into our byte order, type and axis order a piece at a time. */
#include "file/npy/npy.h"

#include <texsurf/texel.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Holds enough slabs of a large Fortran array for each write to fill a cache line. */
    TRANSPOSE_BYTES = 32 << 20,
    TILE_EDGE = 32,
};

typedef struct transfer {
    txs_input *input;
    txs_job *job;
    const txs_npy_header *header;
    txs_npy_cast cast;
    size_t stored_size, size; /* Of one number, before and after. */
    uint64_t count;
    uint64_t overflows; /* Finite numbers that became infinite. */
    unsigned char *piece;
    uint64_t capacity; /* Of the piece, in stored numbers. */
} transfer;

static int64_t extend_sign(uint64_t bits, uint32_t width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static float to_float(transfer *transfer, uint64_t bits)
{
    const txs_npy_header *header = transfer->header;
    const texsurf_tensor *array = &header->array;
    double wide;
    if (array->number == TEXSURF_NUMBER_UINT) {
        if (header->slope == 0)
            return (float)bits;
        wide = (double)bits;
    } else if (array->number == TEXSURF_NUMBER_SINT) {
        if (header->slope == 0)
            return (float)extend_sign(bits, array->bits);
        wide = (double)extend_sign(bits, array->bits);
    } else if (array->bits == 16) {
        return texsurf_half_to_float((unsigned)bits);
    } else if (array->bits == 32) {
        wide = texsurf_bits_to_float((unsigned)bits);
    } else {
        memcpy(&wide, &bits, sizeof wide);
    }
    if (header->slope != 0)
        wide = wide * header->slope + header->intercept;
    float narrow = (float)wide;
    transfer->overflows += __builtin_fabsf(narrow) > FLT_MAX && __builtin_fabs(wide) <= DBL_MAX;
    return narrow;
}

static bool pack_rgb10a2(uint64_t codes, uint32_t *texel)
{
    *texel = 0;
    for (unsigned c = 0; c < 4; c++, codes >>= 16) {
        if ((codes & UINT16_MAX) >> texsurf_rgb10a2_bits(c))
            return false;
        *texel |= (uint32_t)(codes & UINT16_MAX) << 10 * c;
    }
    return true;
}

/* Fails if the number does not fit. */
static bool cast_number(transfer *transfer, uint64_t bits, uint32_t *out)
{
    *out = (uint32_t)bits;
    switch (transfer->cast) {
    case TXS_NPY_TO_INT32:
        return bits <= INT32_MAX || (transfer->header->array.number == TEXSURF_NUMBER_SINT &&
                                     bits >= (uint64_t)INT32_MIN);
    case TXS_NPY_TO_UINT32:
        return bits <= UINT32_MAX;
    case TXS_NPY_TO_RGB10A2:
        return pack_rgb10a2(bits, out);
    default:
        *out = texsurf_float_to_bits(to_float(transfer, bits));
        return true;
    }
}

static texsurf_status refuse_number(const transfer *transfer, uint64_t bits, uint64_t offset,
                                    texsurf_error *err)
{
    if (transfer->cast == TXS_NPY_TO_RGB10A2)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_NARROW,
                             "the texel at byte %" PRIu64 " does not fit rgb10a2, whose colours "
                             "reach 1023 and alpha 3: load it as rgba16, then convert it",
                             offset);
    bool negative = transfer->header->array.number == TEXSURF_NUMBER_SINT && bits > INT64_MAX;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_NARROW,
                         "the %s at byte %" PRIu64 " is %s%" PRIu64 ", which does not fit %s: %s",
                         txs_npy_type_text(transfer->header).text, offset, negative ? "-" : "",
                         negative ? 0 - bits : bits,
                         transfer->cast == TXS_NPY_TO_INT32 ? "int32" : "uint32",
                         bits <= UINT32_MAX ? "name a 32-uint format, or save the array as float32"
                                            : "save the array as float32");
}

/* Read count numbers, from the one at first, into `to`. */
static texsurf_status read_piece(transfer *transfer, uint64_t first, uint64_t count,
                                 unsigned char *to, texsurf_error *err)
{
    const txs_npy_header *header = transfer->header;
    size_t stored_size = transfer->stored_size;
    uint64_t offset = header->data_offset + first * stored_size;
    unsigned char *stored = transfer->cast == TXS_NPY_AS_STORED ? to : transfer->piece;
    TXS_TRY(txs_input_approach(transfer->input, offset, transfer->job, err));
    TXS_TRY(txs_input_read(transfer->input, offset, stored, count * stored_size, "the array", err));
    if (header->big_endian)
        txs_swap_bytes(stored, count * stored_size,
                       transfer->cast == TXS_NPY_TO_RGB10A2 ? 2 : (uint32_t)stored_size);

    for (uint64_t i = 0; transfer->cast != TXS_NPY_AS_STORED && i < count; i++) {
        /* The piece has spare bytes at its end, so a whole word can be read for any number. */
        uint64_t bits;
        memcpy(&bits, stored + i * stored_size, sizeof bits);
        bits &= UINT64_MAX >> (64 - 8 * stored_size);
        uint32_t number;
        if (!cast_number(transfer, bits, &number))
            return refuse_number(transfer, bits, offset + i * stored_size, err);
        memcpy(to + i * sizeof number, &number, sizeof number);
    }
    return txs_job_advance(transfer->job, count * stored_size, err);
}

static texsurf_status read_c_order(transfer *transfer, unsigned char *data, texsurf_error *err)
{
    for (uint64_t first = 0; first < transfer->count; first += transfer->capacity)
        TXS_TRY(read_piece(transfer, first, TXS_MIN(transfer->capacity, transfer->count - first),
                           data + first * transfer->size, err));
    return TEXSURF_OK;
}

/* A walk through a C array with its first axis the fastest, as a Fortran file has it. */
typedef struct walk {
    const texsurf_tensor *array;
    uint64_t strides[TEXSURF_TENSOR_MAX_AXES], index[TEXSURF_TENSOR_MAX_AXES];
    uint64_t position;
} walk;

static void walk_from(walk *walk, uint64_t step)
{
    walk->position = 0;
    for (uint32_t axis = 0; axis < walk->array->axes; step /= walk->array->sizes[axis++]) {
        walk->index[axis] = step % walk->array->sizes[axis];
        walk->position += walk->index[axis] * walk->strides[axis];
    }
}

static inline void walk_on(walk *walk)
{
    for (uint32_t axis = 0; axis < walk->array->axes; axis++) {
        walk->position += walk->strides[axis];
        if (++walk->index[axis] < walk->array->sizes[axis])
            return;
        walk->position -= walk->index[axis] * walk->strides[axis];
        walk->index[axis] = 0;
    }
}

/* Slabs as they follow one another in the file. A slab is one step along some axis. */
typedef struct slabs {
    const unsigned char *numbers;
    uint64_t count;
    uint64_t length; /* Of each, in numbers. */
    uint64_t stride; /* Of that axis in the array. */
} slabs;

/*
 * The file and the array have strides that are often powers of two, and so fall into few sets of
 * the cache. By way of a tile, each of their lines is visited once. Inlined with a constant size.
 */
__attribute__((always_inline)) static inline void scatter(walk *walk, slabs slabs, size_t size,
                                                          unsigned char *data)
{
    unsigned char tile[TILE_EDGE][TILE_EDGE * sizeof(uint64_t)];
    unsigned char *targets[TILE_EDGE];
    size_t step = slabs.stride * size;
    for (uint64_t at = 0; at < slabs.length; at += TILE_EDGE) {
        size_t columns = TXS_MIN(TILE_EDGE, slabs.length - at);
        for (size_t column = 0; column < columns; column++, walk_on(walk)) {
            targets[column] = data + walk->position * size;
            __builtin_prefetch(targets[column], 1, 1);
        }
        for (uint64_t first = 0; first < slabs.count; first += TILE_EDGE) {
            size_t rows = TXS_MIN(TILE_EDGE, slabs.count - first);
            for (size_t row = 0; row < rows; row++) {
                const unsigned char *from =
                    slabs.numbers + ((first + row) * slabs.length + at) * size;
                memcpy(tile[row], from, columns * size);
                __builtin_prefetch(from + 2 * columns * size, 0, 2);
            }
            for (size_t column = 0; column < columns; column++) {
                unsigned char *to = targets[column] + first * step;
                for (size_t row = 0; row < rows; row++)
                    memcpy(to + row * step, &tile[row][column * size], size);
            }
        }
    }
}

/* The last axis whose slabs fit a piece, and of which there are enough: so not the channels. */
static uint32_t choose_axis(const transfer *transfer, uint64_t *slab_length)
{
    const texsurf_tensor *array = &transfer->header->array;
    uint32_t axis = array->axes;
    *slab_length = transfer->count;
    do
        *slab_length /= array->sizes[--axis];
    while (axis > 0 &&
           (*slab_length > transfer->capacity || array->sizes[axis] <= TXS_NPY_MAX_CHANNELS));
    return axis;
}

static texsurf_status read_fortran_order(transfer *transfer, unsigned char *cast_piece,
                                         unsigned char *data, texsurf_error *err)
{
    const texsurf_tensor *array = &transfer->header->array;
    walk walk = {.array = array};
    for (uint64_t axis = array->axes, stride = 1; axis-- > 0; stride *= array->sizes[axis])
        walk.strides[axis] = stride;
    slabs slabs = {.numbers = cast_piece};
    uint32_t axis = choose_axis(transfer, &slabs.length);
    slabs.stride = walk.strides[axis];

    for (uint64_t first = 0; first < transfer->count; first += slabs.count * slabs.length) {
        walk_from(&walk, first);
        slabs.count =
            TXS_MIN(transfer->capacity / slabs.length, array->sizes[axis] - walk.index[axis]);
        TXS_TRY(read_piece(transfer, first, slabs.count * slabs.length, cast_piece, err));
        if (transfer->size == 1)
            scatter(&walk, slabs, 1, data);
        else if (transfer->size == 2)
            scatter(&walk, slabs, 2, data);
        else if (transfer->size == 4)
            scatter(&walk, slabs, 4, data);
        else
            scatter(&walk, slabs, 8, data);
    }
    return TEXSURF_OK;
}

texsurf_status txs_npy_read_numbers(txs_input *input, txs_job *job, const txs_npy_header *header,
                                    txs_npy_cast cast, void *data, texsurf_error *err)
{
    size_t stored_size = cast == TXS_NPY_TO_RGB10A2 ? sizeof(uint64_t) : header->array.bits / 8;
    bool fortran = header->fortran_order && header->array.axes > 1;
    transfer transfer = {
        .input = input,
        .job = job,
        .header = header,
        .cast = cast,
        .stored_size = stored_size,
        .size = cast == TXS_NPY_AS_STORED ? stored_size : sizeof(uint32_t),
        .count = header->array.size / stored_size,
        .capacity =
            TXS_MIN(header->array.size, fortran ? (uint64_t)TRANSPOSE_BYTES : TXS_CHUNK_BYTES) /
            stored_size,
    };
    if (transfer.count == 0)
        return TEXSURF_OK;

    /* Numbers wait here before they are cast, and after it until they are transposed. */
    size_t before = cast == TXS_NPY_AS_STORED ? 0 : transfer.capacity * stored_size;
    size_t after = fortran ? transfer.capacity * transfer.size : 0;
    transfer.piece = calloc(1, before + sizeof(uint64_t) + after);
    if (!transfer.piece)
        return txs_fail_nomem(err, before + after);
    txs_job_start(job, header->array.size);
    texsurf_status status =
        fortran
            ? read_fortran_order(&transfer, transfer.piece + before + sizeof(uint64_t), data, err)
            : read_c_order(&transfer, data, err);
    free(transfer.piece);
    if (status != TEXSURF_OK || transfer.overflows == 0)
        return status;
    return txs_job_note(job, err,
                        "%" PRIu64 " numbers are too large for float32, and became infinite",
                        transfer.overflows);
}
