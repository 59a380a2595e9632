/* Choosing a part of a file, and finding it among the file's texels. */
#include "core/model/affine.h"
#include "file/reader.h"

texsurf_status txs_file_set_volumes(texsurf_file *file, texsurf_array_desc desc, uint64_t volumes,
                                    uint64_t offset, texsurf_error *err)
{
    if (volumes <= 1)
        return txs_file_set_sizes(file, desc, offset, err);
    if (volumes > UINT32_MAX / TXS_MAX(desc.depth, 1))
        return txs_fail_header(
            err, "the header at byte %" PRIu64 " has more slices than 32 bits count", offset);
    if (desc.depth > 1 && file->wanted.shape != TEXSURF_SHAPE_2D_LAYERED) {
        file->volumes = (uint32_t)volumes;
        return txs_file_set_sizes(file, desc, offset, err);
    }
    desc.shape = TEXSURF_SHAPE_2D_LAYERED;
    desc.layers = (uint32_t)volumes * TXS_MAX(desc.depth, 1);
    desc.depth = 1;
    return txs_file_set_sizes(file, desc, offset, err);
}

static texsurf_status narrow_to(texsurf_file *file, texsurf_array_desc desc, uint32_t level,
                                uint32_t slice, texsurf_error *err)
{
    if (desc.levels < file->desc.levels)
        desc.flags &= ~(uint32_t)TEXSURF_ARRAY_MIPMAPPED;
    TXS_TRY(texsurf_array_desc_resolve(&desc, &desc, sizeof desc, err));
    double affine[TXS_AFFINE_COUNT];
    if (texsurf_image_get_affine(file->metadata, affine)) {
        txs_affine_narrow(affine, &file->desc, level, slice);
        TXS_TRY(texsurf_image_set_affine(file->metadata, affine, err));
    }
    file->desc = desc;
    return TEXSURF_OK;
}

static texsurf_status select_level(texsurf_file *file, uint32_t level, texsurf_error *err)
{
    texsurf_array_desc desc = file->desc;
    if (level >= desc.levels)
        return txs_fail_rule(err, TEXSURF_RULE_LEVEL_RANGE,
                             "level is %u; the last is %u: name a level that exists", level,
                             desc.levels - 1);
    texsurf_level_info info = txs_level_info(&desc, level);
    desc.width = info.width;
    desc.height = info.height;
    desc.depth = info.depth;
    desc.levels = 1;
    TXS_TRY(narrow_to(file, desc, level, 0, err));
    file->part.level += level;
    return TEXSURF_OK;
}

static texsurf_status select_piece(texsurf_file *file, uint32_t index, texsurf_error *err)
{
    texsurf_array_desc piece = file->volumes ? file->desc : txs_desc_of_piece(&file->desc);
    uint64_t count = file->volumes ? file->volumes : txs_planes(&file->desc) / txs_planes(&piece);
    if (index >= count)
        return txs_fail_rule(err, TEXSURF_RULE_LAYER_RANGE,
                             "index is %u; the last is %" PRIu64 ": name a piece that exists",
                             index, count - 1);
    TXS_TRY(narrow_to(file, piece, 0, file->volumes ? 0 : index, err));
    file->part.piece = file->part.piece * count + index;
    file->volumes = 0;
    return TEXSURF_OK;
}

texsurf_status texsurf_file_select_level(texsurf_file *file, uint32_t level, texsurf_error *err)
{
    TXS_REQUIRE(file, err);
    return txs_job_finish(&file->job, select_level(file, level, err), err);
}

texsurf_status texsurf_file_select_piece(texsurf_file *file, uint32_t index, texsurf_error *err)
{
    TXS_REQUIRE(file, err);
    return txs_job_finish(&file->job, select_piece(file, index, err), err);
}

static uint64_t plane_bytes(const texsurf_file *file, uint32_t stored_level)
{
    return txs_level_info(&file->stored_desc, stored_level).slice_bytes;
}

bool txs_file_can_read_part(const texsurf_file *file)
{
    uint64_t bytes = txs_level_info(&file->desc, 0).bytes;
    if (file->reads_parts)
        return bytes % plane_bytes(file, file->part.level) == 0;
    return file->part.level == 0 && bytes == txs_level_info(&file->whole_desc, 0).bytes;
}

txs_share txs_file_share(const texsurf_file *file, const texsurf_image *image,
                         uint32_t stored_level)
{
    uint32_t level = stored_level - file->part.level;
    if (stored_level < file->part.level || level >= file->desc.levels)
        return (txs_share){0};
    uint64_t bytes = txs_level_info(&file->desc, level).bytes;
    uint64_t size = txs_file_stored_bytes(file, bytes);
    uint64_t planes = bytes / plane_bytes(file, stored_level);
    return (txs_share){.data = texsurf_image_get_data(image, level),
                       .offset = file->part.piece * size,
                       .size = size,
                       .first_plane = file->part.piece * planes,
                       .planes = planes};
}
