/* NIfTI scans. nifti_clib translates their headers; it has no way to read from our input. */
#ifndef TXS_FILE_NIFTI_NIFTI_H
#define TXS_FILE_NIFTI_NIFTI_H

#include <texsurf/format.h>

#include <nifti2_io.h>

typedef union txs_nifti_header {
    nifti_1_header one;
    nifti_2_header two;
} txs_nifti_header;

enum {
    TXS_NIFTI_EXTENDER_BYTES = 4 /* After either header. The first says if extensions follow. */
};

/* The numbers of TXS_KEY_NIFTI_CODES. */
enum {
    TXS_NIFTI_SPACE, /* The space that the affine maps to; 0 if it only gives a voxel's size. */
    TXS_NIFTI_UNITS,
    TXS_NIFTI_TIME_STEP,
    TXS_NIFTI_INTENT, /* Its three parameters follow. */
    TXS_NIFTI_CODES = TXS_NIFTI_INTENT + 4,
};

typedef struct txs_nifti_type {
    int code;
    texsurf_number number;
    uint32_t bits, channels;
} txs_nifti_type;

static const txs_nifti_type txs_nifti_types[] = {
    {DT_UINT8, TEXSURF_NUMBER_UINT, 8, 1},       {DT_INT8, TEXSURF_NUMBER_SINT, 8, 1},
    {DT_UINT16, TEXSURF_NUMBER_UINT, 16, 1},     {DT_INT16, TEXSURF_NUMBER_SINT, 16, 1},
    {DT_UINT32, TEXSURF_NUMBER_UINT, 32, 1},     {DT_INT32, TEXSURF_NUMBER_SINT, 32, 1},
    {DT_UINT64, TEXSURF_NUMBER_UINT, 64, 1},     {DT_INT64, TEXSURF_NUMBER_SINT, 64, 1},
    {DT_FLOAT32, TEXSURF_NUMBER_FLOAT, 32, 1},   {DT_FLOAT64, TEXSURF_NUMBER_FLOAT, 64, 1},
    {DT_COMPLEX64, TEXSURF_NUMBER_FLOAT, 32, 2}, {DT_COMPLEX128, TEXSURF_NUMBER_FLOAT, 64, 2},
    {DT_RGB24, TEXSURF_NUMBER_UINT, 8, 3},       {DT_RGBA32, TEXSURF_NUMBER_UINT, 8, 4},
};

#endif
