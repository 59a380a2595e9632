/* The kernel of nv12.c: BT.709 in limited range, to RGB. */

extern "C" __global__ void to_rgb(cudaTextureObject_t luma, cudaTextureObject_t chroma,
                                  unsigned width, unsigned height, float3 *out)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    /* A chroma sample lies on an even column, halfway between two rows. */
    float2 colour = tex2D<float2>(chroma, x / 2.0f + 0.5f, (y + 0.5f) / 2);
    float light = (tex2D<float>(luma, x + 0.5f, y + 0.5f) * 255 - 16) / 219;
    float cb = (colour.x * 255 - 128) / 224, cr = (colour.y * 255 - 128) / 224;
    out[y * width + x] = {light + 1.5748f * cr, light - 0.1873f * cb - 0.4681f * cr,
                          light + 1.8556f * cb};
}
