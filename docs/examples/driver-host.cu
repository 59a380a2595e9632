/* The kernel of driver-host.c, which knows nothing of texsurf. */

extern "C" __global__ void read_level(cudaTextureObject_t texture, float level, float *out)
{
    float u = (threadIdx.x + 0.5f) / blockDim.x, v = (blockIdx.x + 0.5f) / gridDim.x;
    out[blockIdx.x * blockDim.x + threadIdx.x] = tex2DLod<float>(texture, u, v, level);
}
