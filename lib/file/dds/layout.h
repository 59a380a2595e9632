/* Where the texels of a DDS file lie, which its header alone does not always say truly. */
#ifndef TXS_FILE_DDS_LAYOUT_H
#define TXS_FILE_DDS_LAYOUT_H

#include <texsurf/file.h>

#include "file/dds/dds.h"

typedef struct txs_dds_layout {
    uint32_t levels;    /* Stored for each layer or face; they may go on past 1x1. */
    uint32_t pitch;     /* Of level 0's rows, or 0 if they are tight. */
    uint32_t alignment; /* Of the rows of the other levels, or 0. */
} txs_dds_layout;

/* A level of one layer or face. */
typedef struct txs_dds_level {
    uint64_t rows, row_bytes, pitch;
} txs_dds_level;

/* Each layer or face has a chain of levels to itself. */
uint64_t txs_dds_count_chains(const texsurf_file *file);

txs_dds_level txs_dds_level_of(const texsurf_file *file, txs_dds_layout layout, uint32_t level);

/* The bytes of the first levels of one layer or face. */
uint64_t txs_dds_chain_bytes(const texsurf_file *file, txs_dds_layout layout, uint32_t levels);

/* Set the file's layout, and refuse a file that lacks a level which is wanted. */
texsurf_status txs_dds_find_layout(texsurf_file *file, const txs_dds_header *header,
                                   texsurf_error *err);

#endif
