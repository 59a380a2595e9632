/* The kernels of mipmapped-write.c. */

/* Fills one level with a pattern of its own. */
extern "C" __global__ void fill(cudaSurfaceObject_t surface, unsigned size, unsigned level)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= size || y >= size)
        return;
    unsigned short value = 37 * x + 101 * y + 20000 * level;
    surf2Dwrite(value, surface, x * sizeof value, y); /* A surface counts x in bytes. */
}

/* Samples at the centre of each texel of level 0. */
extern "C" __global__ void sample(cudaTextureObject_t texture, float lod, unsigned size, float *out)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < size && y < size)
        out[y * size + x] = tex2DLod<float>(texture, (x + 0.5f) / size, (y + 0.5f) / size, lod);
}
