/* Any image as one picture. */
#include "core/base/abi.h"
#include "host/convert/sheet_layout.h"
#include "host/convert/sheet_shading.h"

#include <string.h>

typedef struct painter {
    txs_sheet_layout layout;
    txs_shading shading;
    unsigned char *pixels;
    uint32_t pixel_bytes;
} painter;

static void paint_run(void *user, const txs_run *run)
{
    const painter *self = user;
    size_t bytes = self->pixel_bytes;
    unsigned char *first = self->pixels + txs_sheet_place(&self->layout, run) * bytes;
    txs_shade_run(&self->shading, run, self->pixel_bytes, first);
    for (size_t row = 1; row < self->layout.row_size; row++)
        memcpy(first + row * self->layout.width * bytes, first, run->count * bytes);
}

static bool is_one_tile(const texsurf_array_desc *desc)
{
    return desc->shape == TEXSURF_SHAPE_2D && desc->levels == 1;
}

/* A new image is all zero bits, so the gaps are transparent. Grey without gaps needs no alpha. */
static texsurf_status paint(const texsurf_image *image, const texsurf_sheet *sheet,
                            texsurf_report *report, texsurf_image **out, texsurf_error *err)
{
    painter self;
    TXS_TRY(txs_sheet_lay_out(&image->desc, sheet->columns, report, &self.layout, err));
    TXS_TRY(txs_shading_choose(image, sheet, report, &self.shading, err));

    texsurf_format format = TEXSURF_FORMAT_RGBA8;
    if (txs_format_of(image->desc.format)->srgb)
        format = TEXSURF_FORMAT_RGBA8_SRGB;
    else if (is_one_tile(&image->desc) && txs_shading_is_grey(&self.shading))
        format = TEXSURF_FORMAT_R8;
    TXS_TRY(texsurf_image_create(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = format,
                                                    .width = self.layout.width,
                                                    .height = self.layout.height),
                                 out, err));
    self.pixels = (*out)->data;
    self.pixel_bytes = txs_format_of(format)->block_bytes;
    txs_visit_runs(image, TEXSURF_DECODING_STANDARD, sheet->threads, paint_run, &self);
    return TEXSURF_OK;
}

/* The format in which a PNG holds these texels bit for bit, if there is one. */
static texsurf_format png_format_of(texsurf_format format)
{
    const txs_format *row = txs_format_of(format);
    texsurf_format unorm = TEXSURF_FORMAT_NONE;
    if (row->channel_bits != 8 && row->channel_bits != 16)
        return TEXSURF_FORMAT_NONE;
    if (row->number == TEXSURF_NUMBER_UINT)
        texsurf_format_find(row->channels, row->channel_bits, TEXSURF_NUMBER_UNORM, &unorm, NULL);
    return row->number == TEXSURF_NUMBER_UNORM ? format : unorm;
}

static texsurf_status check_range(const texsurf_sheet *sheet, texsurf_error *err)
{
    bool automatic = sheet->black == 0 && sheet->white == 0;
    if (automatic || (sheet->black != sheet->white && txs_is_finite(sheet->white - sheet->black)))
        return TEXSURF_OK;
    return txs_fail_rule(
        err, TEXSURF_RULE_SHEET_RANGE,
        "sheet.black is %g and sheet.white is %g; they must be a finite way apart: "
        "give two different numbers, or 0 for both to take them from the image",
        sheet->black, sheet->white);
}

texsurf_status texsurf_image_create_sheet(const texsurf_image *image, const texsurf_sheet *sheet,
                                          texsurf_report *report, texsurf_image **out,
                                          texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(image, err);
    texsurf_sheet wanted;
    TXS_TRY(TXS_STRUCT_READ(&wanted, sheet, err));
    if (wanted.reserved)
        return txs_fail_rule(err, TEXSURF_RULE_STRUCT_TAIL, "sheet.reserved is %u: leave it at 0",
                             wanted.reserved);
    TXS_TRY(check_range(&wanted, err));

    texsurf_format as_it_is = png_format_of(image->desc.format);
    if (as_it_is && is_one_tile(&image->desc) && wanted.black == wanted.white)
        return texsurf_image_convert(
            image, TEXSURF_CONVERSION(.format = as_it_is, .threads = wanted.threads), report, out,
            err);
    return paint(image, &wanted, report, out, err);
}
