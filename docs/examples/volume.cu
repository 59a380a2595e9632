/* The kernels of volume.c, with one thread for each voxel. */

static __device__ bool find_voxel(unsigned size, uint3 &at)
{
    at.x = blockIdx.x * blockDim.x + threadIdx.x;
    at.y = blockIdx.y * blockDim.y + threadIdx.y;
    at.z = blockIdx.z * blockDim.z + threadIdx.z;
    return at.x < size && at.y < size && at.z < size;
}

extern "C" __global__ void add(cudaSurfaceObject_t surface, float amount, unsigned size)
{
    uint3 at;
    if (!find_voxel(size, at))
        return;
    int x_bytes = at.x * sizeof(float);
    float value = surf3Dread<float>(surface, x_bytes, at.y, at.z);
    surf3Dwrite(value + amount, surface, x_bytes, at.y, at.z);
}

extern "C" __global__ void fetch(cudaTextureObject_t texture, float *out, unsigned size)
{
    uint3 at;
    if (find_voxel(size, at))
        out[(at.z * size + at.y) * size + at.x] =
            tex3D<float>(texture, at.x + 0.5f, at.y + 0.5f, at.z + 0.5f);
}
