/* Writers get the pitch and the count of levels wrong, so the file's length has the last word. */
#include "file/dds/layout.h"

#include "file/reader.h"

#include <stdio.h>

enum {
    WORD_ALIGNMENT = 4,   /* Of DirectDraw's rows. */
    MAX_ALIGNMENT = 4096, /* Of any driver's. */
};

/* Past 62 bits, which no file has, a size stays there. */
static uint64_t times(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX / 4
                                                  : TXS_MIN(product, UINT64_MAX / 4);
}

uint64_t txs_dds_count_chains(const texsurf_file *file)
{
    return txs_planes(&file->stored_desc) / file->stored_desc.depth;
}

txs_dds_level txs_dds_level_of(const texsurf_file *file, txs_dds_layout layout, uint32_t level)
{
    texsurf_level_info info = txs_level_info(&file->stored_desc, level);
    txs_dds_level stored = {.rows = info.slice_bytes / info.row_bytes * info.depth,
                            .row_bytes = txs_file_stored_bytes(file, info.row_bytes)};
    stored.pitch = level == 0 && layout.pitch
                       ? layout.pitch
                       : txs_round_up(stored.row_bytes, TXS_MAX(layout.alignment, 1));
    return stored;
}

uint64_t txs_dds_chain_bytes(const texsurf_file *file, txs_dds_layout layout, uint32_t levels)
{
    uint64_t bytes = 0;
    uint32_t last = TXS_MIN(levels, file->stored_desc.levels) - 1;
    for (uint32_t level = 0; levels > 0 && level <= last; level++) {
        txs_dds_level stored = txs_dds_level_of(file, layout, level);
        uint64_t copies = level == last ? levels - last : 1;
        bytes = times(1, bytes + times(times(stored.rows, stored.pitch), copies));
    }
    return bytes;
}

static uint64_t end_of(const texsurf_file *file, txs_dds_layout layout)
{
    return file->data_offset +
           times(txs_dds_count_chains(file), txs_dds_chain_bytes(file, layout, layout.levels));
}

static bool fills_file(const texsurf_file *file, txs_dds_layout layout)
{
    return end_of(file, layout) == file->input.size;
}

/* The header's pitch if it is more than a row needs, else 0. */
static uint32_t padded_pitch(const texsurf_file *file, const txs_dds_header *header)
{
    bool is_size = txs_block_family(file->stored.format) && !(header->flags & DDSD_PITCH);
    uint64_t tight = txs_dds_level_of(file, (txs_dds_layout){0}, 0).row_bytes;
    return !is_size && header->pitch_or_linear_size > tight ? header->pitch_or_linear_size : 0;
}

/* The least alignment of rows that gives the pitch, or 0 if none does. */
static uint32_t alignment_of(const texsurf_file *file, uint32_t pitch)
{
    uint64_t tight = txs_dds_level_of(file, (txs_dds_layout){0}, 0).row_bytes;
    for (uint32_t alignment = WORD_ALIGNMENT; alignment <= MAX_ALIGNMENT; alignment *= 2) {
        if (txs_round_up(tight, alignment) == pitch)
            return alignment;
    }
    return txs_round_up(tight, 2) == pitch ? 2 : 0;
}

/* Find rows, tight ones before others, with which that many levels fill the file exactly. */
static bool fit_rows(const texsurf_file *file, const txs_dds_header *header, uint32_t levels,
                     txs_dds_layout *out)
{
    uint32_t pitch = padded_pitch(file, header);
    uint64_t top = txs_dds_level_of(file, (txs_dds_layout){.pitch = pitch}, 0).pitch;
    *out = (txs_dds_layout){.levels = levels};
    if (fills_file(file, *out))
        return true;
    /* Small levels may be padded even where level 0 needs none, if the header speaks of a pitch. */
    out->pitch = pitch;
    uint32_t most = header->pitch_or_linear_size != top ? 0
                    : pitch                             ? MAX_ALIGNMENT
                                                        : WORD_ALIGNMENT;
    for (out->alignment = 1; out->alignment <= most; out->alignment *= 2) {
        if (top % out->alignment == 0 && fills_file(file, *out))
            return true;
    }
    return false;
}

/* What to go by if the length shows nothing: the header, as far as it is likely and fits. */
static txs_dds_layout believe_header(const texsurf_file *file, const txs_dds_header *header,
                                     uint32_t counted)
{
    uint32_t pitch = header->flags & DDSD_PITCH ? padded_pitch(file, header) : 0;
    txs_dds_layout tight = {.levels = counted};
    if (end_of(file, tight) > file->input.size)
        tight.levels = file->stored_desc.levels;
    txs_dds_layout padded = {tight.levels, pitch, alignment_of(file, pitch)};
    /* A file that is too short even for tight rows was cut, which says nothing against the pitch.
     */
    bool fits = end_of(file, padded) <= file->input.size || end_of(file, tight) > file->input.size;
    return padded.alignment && fits ? padded : tight;
}

static texsurf_status choose_layout(texsurf_file *file, const txs_dds_header *header,
                                    texsurf_error *err)
{
    uint32_t counted = TXS_MAX(header->mip_map_count, 1);
    txs_dds_layout *layout = &file->dds_layout;
    /* No more is taken from a pipe than the header promises. */
    TXS_TRY(txs_input_read_ahead(&file->input, end_of(file, believe_header(file, header, counted)),
                                 err));

    if (fit_rows(file, header, counted, layout))
        return TEXSURF_OK;
    /* Fewer levels are in question only if the file is too short for those that are counted. */
    bool is_short = end_of(file, (txs_dds_layout){.levels = counted}) > file->input.size;
    for (uint32_t levels = file->stored_desc.levels; is_short && levels > 0; levels--) {
        if (fit_rows(file, header, levels, layout))
            return TEXSURF_OK;
    }
    *layout = believe_header(file, header, counted);
    return TEXSURF_OK;
}

/* How many levels every layer and face has whole. */
static uint32_t count_whole_levels(const texsurf_file *file)
{
    txs_dds_layout layout = file->dds_layout;
    uint64_t last_chain =
        file->data_offset +
        times(txs_dds_count_chains(file) - 1, txs_dds_chain_bytes(file, layout, layout.levels));
    uint32_t levels = TXS_MIN(layout.levels, file->stored_desc.levels);
    while (levels > 0 && last_chain + txs_dds_chain_bytes(file, layout, levels) > file->input.size)
        levels--;
    return levels;
}

static texsurf_status check_length(texsurf_file *file, texsurf_error *err)
{
    uint32_t promised = file->stored_desc.levels;
    uint32_t whole = count_whole_levels(file);
    txs_dds_layout layout = file->dds_layout;
    if (whole < promised && file->wanted.levels > 0 && file->wanted.levels <= whole) {
        file->input.end = file->input.size;
        return txs_job_note(&file->job, err,
                            "it holds %u of the %u levels that its header promises", whole,
                            promised);
    }
    layout.levels = TXS_MAX(layout.levels, promised);
    uint64_t bytes = end_of(file, layout) - file->data_offset;
    char remedy[64] = "";
    if (whole > 0)
        snprintf(remedy, sizeof remedy, ": set levels to %u to load what it holds", whole);
    if (whole == promised)
        return txs_input_expect(&file->input, file->data_offset, bytes, "the texels", err);
    return txs_fail_rule(
        err, TEXSURF_RULE_FILE_TRUNCATED,
        "the file is truncated: it ends at byte %" PRIu64 ", short of the %u "
        "level%s that the header promises (%" PRIu64 " bytes from byte %" PRIu64 ")%s",
        file->input.size, promised, promised > 1 ? "s" : "", bytes, file->data_offset, remedy);
}

texsurf_status txs_dds_find_layout(texsurf_file *file, const txs_dds_header *header,
                                   texsurf_error *err)
{
    TXS_TRY(choose_layout(file, header, err));
    TXS_TRY(check_length(file, err));
    if (header->mip_map_count > file->stored_desc.levels)
        TXS_TRY(txs_job_note(&file->job, err,
                             "its header counts %u levels, but a chain of this size ends after %u",
                             header->mip_map_count, file->stored_desc.levels));
    if (!file->dds_layout.pitch && (header->flags & DDSD_PITCH) && padded_pitch(file, header) &&
        !txs_block_family(file->stored.format) && !fills_file(file, file->dds_layout))
        return txs_job_note(&file->job, err,
                            "its length fits neither tight rows nor the %u bytes a row that its "
                            "header states; they are taken as tight, and may come out sheared",
                            header->pitch_or_linear_size);
    if (!file->dds_layout.pitch)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err, "its rows are padded to %u bytes, as its header states",
                        file->dds_layout.pitch);
}
