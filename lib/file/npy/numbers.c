/* An NPY file's numbers, brought into our byte order, type and axis order a piece at a time. */
#include "file/npy/npy.h"

#include <texsurf/texel.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Holds a box of a large Fortran array whose runs are about a page long, or longer. */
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

/* Put the `count` numbers of a box, which are in Fortran order, at their places from `data` on. */
static void scatter_box(walk walk, const unsigned char *numbers, uint64_t count, size_t size,
                        unsigned char *data)
{
    /* Slabs go along the last axis that has enough of them: so not along the channels. */
    const uint64_t *sizes = walk.array->sizes;
    uint32_t axis = walk.array->axes;
    slabs slabs = {.length = count};
    do
        slabs.length /= sizes[--axis];
    while (axis > 0 && sizes[axis] <= TXS_NPY_MAX_CHANNELS);
    slabs.count = sizes[axis];
    slabs.stride = walk.strides[axis];

    for (uint64_t first = 0; first < count; first += slabs.count * slabs.length) {
        walk_from(&walk, first);
        slabs.numbers = numbers + first * size;
        if (size == 1)
            scatter(&walk, slabs, 1, data);
        else if (size == 2)
            scatter(&walk, slabs, 2, data);
        else if (size == 4)
            scatter(&walk, slabs, 4, data);
        else
            scatter(&walk, slabs, 8, data);
    }
}

/*
 * The edges of a box that fits a piece. It grows along the first axes and the last by turns, so
 * that it has long runs both in the file and in the array, either of which may be on a disk. A pipe
 * cannot go back, so its boxes grow along the first axes alone.
 */
static void choose_edges(const transfer *transfer, uint64_t *edges)
{
    const texsurf_tensor *array = &transfer->header->array;
    uint32_t first = 0, last = array->axes - 1;
    for (uint32_t axis = 0; axis <= last; axis++)
        edges[axis] = 1;
    for (bool at_end = false;; at_end = !at_end && transfer->input->seekable) {
        while (first < last && edges[first] == array->sizes[first])
            first++;
        while (first < last && edges[last] == array->sizes[last])
            last--;
        uint32_t axis = at_end ? last : first;
        uint64_t room = transfer->capacity;
        for (uint32_t other = 0; other < array->axes; other++)
            room /= other == axis ? 1 : edges[other];
        uint64_t edge = TXS_MIN(2 * edges[axis], array->sizes[axis]);
        edge = TXS_MIN(edge, room);
        if (edge <= edges[axis])
            return;
        edges[axis] = edge;
    }
}

/* Read a box whose corner is number `start` of the file, run by run, and say how many it has. */
static texsurf_status read_box(transfer *transfer, const texsurf_tensor *box, uint64_t start,
                               unsigned char *to, uint64_t *count, texsurf_error *err)
{
    const uint64_t *sizes = transfer->header->array.sizes;
    walk in_file = {.array = box};
    uint64_t run = 1;
    *count = 1;
    for (uint64_t axis = 0, stride = 1; axis < box->axes; stride *= sizes[axis++]) {
        in_file.strides[axis] = stride;
        run *= *count == stride ? box->sizes[axis] : 1;
        *count *= box->sizes[axis];
    }
    for (uint64_t done = 0; done < *count; done += run) {
        walk_from(&in_file, done);
        TXS_TRY(
            read_piece(transfer, start + in_file.position, run, to + done * transfer->size, err));
    }
    return TEXSURF_OK;
}

static texsurf_status read_fortran_order(transfer *transfer, unsigned char *cast_piece,
                                         unsigned char *data, texsurf_error *err)
{
    const texsurf_tensor *array = &transfer->header->array;
    texsurf_tensor box = *array, grid = *array;
    walk in_array = {.array = &box}, boxes = {.array = &grid};
    uint64_t edges[TEXSURF_TENSOR_MAX_AXES];
    choose_edges(transfer, edges);
    for (uint64_t axis = array->axes, stride = 1; axis-- > 0; stride *= array->sizes[axis]) {
        in_array.strides[axis] = stride;
        boxes.strides[axis] = stride * edges[axis];
        grid.sizes[axis] = (array->sizes[axis] + edges[axis] - 1) / edges[axis];
    }

    for (uint64_t done = 0, count; done < transfer->count; done += count, walk_on(&boxes)) {
        uint64_t start = 0;
        for (uint32_t axis = array->axes; axis-- > 0;) {
            uint64_t corner = boxes.index[axis] * edges[axis];
            box.sizes[axis] = TXS_MIN(edges[axis], array->sizes[axis] - corner);
            start = start * array->sizes[axis] + corner;
        }
        TXS_TRY(read_box(transfer, &box, start, cast_piece, &count, err));
        scatter_box(in_array, cast_piece, count, transfer->size,
                    data + boxes.position * transfer->size);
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
