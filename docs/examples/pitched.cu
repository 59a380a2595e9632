/* The kernels of pitched.c, with a block for each row and a thread for each texel. */

extern "C" __global__ void sample_halves(cudaTextureObject_t texture, float *out)
{
    unsigned i = threadIdx.x, y = blockIdx.x;
    out[y * blockDim.x + i] = tex2D<float>(texture, 0.5f + i / 2.0f, y + 0.5f);
}

/* It does not use the texture: within one launch, the texture cache may miss these stores. */
extern "C" __global__ void rewrite(char *memory, unsigned pitch)
{
    unsigned x = threadIdx.x, y = blockIdx.x;
    float *row = reinterpret_cast<float *>(memory + y * pitch);
    row[x] = 3 * row[x] + 100 * y;
}
