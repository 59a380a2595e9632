/* One page of a TIFF: what its tags say, and whether the file bears that out. */
#include "file/tiff/tiff.h"

static uint16_t get_short(TIFF *handle, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(handle, tag, &value);
    return value;
}

static uint32_t get_long(TIFF *handle, uint32_t tag)
{
    uint32_t value = 0;
    TIFFGetFieldDefaulted(handle, tag, &value);
    return value;
}

txs_tiff_kind txs_tiff_get_kind(TIFF *handle)
{
    txs_tiff_kind kind = {.width = get_long(handle, TIFFTAG_IMAGEWIDTH),
                          .height = get_long(handle, TIFFTAG_IMAGELENGTH),
                          .samples = get_short(handle, TIFFTAG_SAMPLESPERPIXEL),
                          .bits = get_short(handle, TIFFTAG_BITSPERSAMPLE),
                          .sample_format = get_short(handle, TIFFTAG_SAMPLEFORMAT)};
    if (kind.sample_format == SAMPLEFORMAT_VOID)
        kind.sample_format = SAMPLEFORMAT_UINT;
    if (!TIFFGetField(handle, TIFFTAG_PHOTOMETRIC, &kind.photometric))
        kind.photometric = kind.samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
    return kind;
}

txs_tiff_page txs_tiff_prepare_page(TIFF *handle)
{
    txs_tiff_kind kind = txs_tiff_get_kind(handle);
    txs_tiff_page page = {
        .kind = kind,
        .compression = get_short(handle, TIFFTAG_COMPRESSION),
        .is_tiled = TIFFIsTiled(handle),
        .is_planar = get_short(handle, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
        .is_rendered = kind.photometric > PHOTOMETRIC_MASK,
        .block_width = kind.width,
        .block_height = TXS_MIN(get_long(handle, TIFFTAG_ROWSPERSTRIP), kind.height),
    };
    if (page.is_tiled) {
        page.block_width = get_long(handle, TIFFTAG_TILEWIDTH);
        page.block_height = get_long(handle, TIFFTAG_TILELENGTH);
    }
    if (page.compression == COMPRESSION_JPEG && kind.photometric == PHOTOMETRIC_YCBCR &&
        !page.is_planar) {
        TIFFSetField(handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        page.is_rendered = false;
    }
    return page;
}

static texsurf_status refuse_page(TIFF *handle, const char *what, const char *remedy,
                                  texsurf_error *err)
{
    return txs_fail_rule(err, TEXSURF_RULE_FILE_FORMAT, "the page at byte %" PRIu64 " has %s: %s",
                         TIFFCurrentDirOffset(handle), what, remedy);
}

static texsurf_status check_samples(TIFF *handle, const txs_tiff_page *page, texsurf_error *err)
{
    static const char by_numpy[] = "read it with Python's tifffile, and save the array as NPY";
    const txs_tiff_kind *kind = &page->kind;
    bool is_whole = kind->bits == 16 || kind->bits == 32 || kind->bits == 64;
    bool is_known = kind->sample_format == SAMPLEFORMAT_UINT  ? is_whole || kind->bits < 16
                    : kind->sample_format == SAMPLEFORMAT_INT ? is_whole || kind->bits == 8
                                                              : is_whole;
    if (kind->sample_format > SAMPLEFORMAT_IEEEFP)
        return refuse_page(handle, "complex numbers", by_numpy, err);
    if (get_long(handle, TIFFTAG_IMAGEDEPTH) > 1)
        return refuse_page(handle, "a depth of its own", by_numpy, err);
    if (!TIFFIsCODECConfigured(page->compression))
        return refuse_page(handle, "a compression that libtiff lacks", by_numpy, err);
    if (!is_known || kind->bits == 0)
        return refuse_page(handle, "samples of a size that no array holds", by_numpy, err);

    /* libtiff would bring LogLuv down to 8 bits. */
    char why[1024];
    if (page->is_rendered && (kind->bits > 8 || !TIFFRGBAImageOK(handle, why)))
        return refuse_page(handle, "colours that are not grey or RGB, and cannot be converted here",
                           "run ImageMagick's `convert in.tif -colorspace sRGB out.tif`", err);
    return TEXSURF_OK;
}

/* 0 where a few bytes can fill any block. */
static uint64_t best_ratio(uint16_t compression)
{
    switch (compression) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
    case COMPRESSION_LZW:
        return 4096;
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD:
        return 65536;
    default:
        return 0;
    }
}

static texsurf_status check_blocks(texsurf_file *file, TIFF *handle, const txs_tiff_page *page,
                                   texsurf_error *err)
{
    uint32_t blocks = page->is_tiled ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
    uint64_t bands = txs_divide_up(page->kind.height, page->block_height);
    uint64_t ratio = best_ratio(page->compression);
    for (uint32_t i = 0; i < blocks; i++) {
        uint64_t offset = TIFFGetStrileOffset(handle, i), size = TIFFGetStrileByteCount(handle, i);
        uint32_t rows_left = page->kind.height - (uint32_t)(i % bands) * page->block_height;
        uint64_t bytes = page->is_tiled
                             ? TIFFTileSize64(handle)
                             : TIFFVStripSize64(handle, TXS_MIN(page->block_height, rows_left));
        /* Old JPEG keeps its blocks under other tags. */
        if (page->compression != COMPRESSION_OJPEG &&
            (offset == 0 || size == 0 || (ratio && size < bytes / ratio)))
            return txs_fail_rule(err, TEXSURF_RULE_FILE_TRUNCATED,
                                 "%s %u of the page at byte %" PRIu64 " has %" PRIu64
                                 " bytes, too few for any packing of its %" PRIu64,
                                 page->is_tiled ? "tile" : "strip", i, TIFFCurrentDirOffset(handle),
                                 offset ? size : 0, bytes);
        TXS_TRY(txs_input_expect(&file->input, offset, size, page->is_tiled ? "a tile" : "a strip",
                                 err));
        if (page->compression == COMPRESSION_OJPEG)
            break;
    }
    return TEXSURF_OK;
}

texsurf_status txs_tiff_check_page(texsurf_file *file, TIFF *handle, const txs_tiff_page *page,
                                   texsurf_error *err)
{
    if (!page->kind.width || !page->kind.height || !page->kind.samples || !page->block_width ||
        !page->block_height)
        return txs_fail_header(err, "the page at byte %" PRIu64 " has a size of 0",
                               TIFFCurrentDirOffset(handle));
    TXS_TRY(check_samples(handle, page, err));
    return check_blocks(file, handle, page, err);
}
