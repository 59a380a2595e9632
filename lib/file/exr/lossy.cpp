#include "file/exr/lossy.h"

#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfTiledInputPart.h>

#include <stdexcept>

namespace
{

class callback_stream final : public Imf::IStream
{
  public:
    callback_stream(exr_const_context_t context, const exr_context_initializer_t &setup)
        : IStream("the file"), context(context), setup(setup)
    {
    }

    bool read(char *data, int size) override
    {
        if (setup.read_fn(context, setup.user_data, data, uint64_t(size), position, nullptr) !=
            size)
            throw std::runtime_error("it cannot be read");
        position += uint64_t(size);
        return true;
    }

    uint64_t tellg() override
    {
        return position;
    }

    void seekg(uint64_t offset) override
    {
        position = offset;
    }

  private:
    exr_const_context_t context;
    exr_context_initializer_t setup;
    uint64_t position = 0;
};

/* No exception may reach the caller, which is C. */
template <typename Steps>
exr_result_t attempt(exr_const_context_t context, const exr_context_initializer_t &setup,
                     const Steps &steps)
{
    try {
        steps();
        return EXR_ERR_SUCCESS;
    } catch (const std::bad_alloc &) {
        return EXR_ERR_OUT_OF_MEMORY;
    } catch (const std::exception &error) {
        setup.error_handler_fn(context, EXR_ERR_CORRUPT_CHUNK, error.what());
        return EXR_ERR_CORRUPT_CHUNK;
    }
}

Imf::FrameBuffer describe(const txs_exr_target &target, const Imath::Box2i &window)
{
    size_t size = target.type == EXR_PIXEL_HALF ? 2 : 4;
    Imf::FrameBuffer buffer;
    for (size_t c = 0; c < target.channel_count; c++)
        buffer.insert(target.channels[c],
                      Imf::Slice::Make(Imf::PixelType(target.type), target.data + c * size, window,
                                       size * target.channel_count, target.row_bytes));
    return buffer;
}

/* A tile starts at its indices, and a chunk of scan lines at its first texel. */
void read_chunk(Imf::MultiPartInputFile &file, int part, const exr_chunk_info_t &chunk,
                const txs_exr_target &target)
{
    if (chunk.type == EXR_STORAGE_TILED) {
        Imf::TiledInputPart tiles(file, part);
        tiles.setFrameBuffer(
            describe(target, tiles.dataWindowForTile(chunk.start_x, chunk.start_y, chunk.level_x,
                                                     chunk.level_y)));
        tiles.readTile(chunk.start_x, chunk.start_y, chunk.level_x, chunk.level_y);
        return;
    }
    Imath::V2i first(chunk.start_x, chunk.start_y);
    Imath::V2i last = first + Imath::V2i(chunk.width - 1, chunk.height - 1);
    Imf::InputPart lines(file, part);
    lines.setFrameBuffer(describe(target, {first, last}));
    lines.readPixels(first.y, last.y);
}

} // namespace

struct txs_exr_lossy {
    exr_const_context_t context;
    exr_context_initializer_t setup;
    callback_stream stream{context, setup};
    Imf::MultiPartInputFile parts{stream, /*numThreads=*/0, /*reconstructChunkOffsetTable=*/false};
};

exr_result_t txs_exr_lossy_open(exr_const_context_t context, const exr_context_initializer_t *setup,
                                txs_exr_lossy **out)
{
    return attempt(context, *setup, [&] { *out = new txs_exr_lossy{context, *setup}; });
}

void txs_exr_lossy_close(txs_exr_lossy *file)
{
    delete file;
}

exr_result_t txs_exr_lossy_read(txs_exr_lossy *file, int part, const exr_chunk_info_t *chunk,
                                const txs_exr_target *target)
{
    return attempt(file->context, file->setup,
                   [&] { read_chunk(file->parts, part, *chunk, *target); });
}
