/*
 * Every kernel of the corpus copies the 32 bits of each texel from its source to its target. Thread
 * x of block (0, y, z) takes the texel there; z is the slice, the layer, or the face of the cubes.
 */
#ifdef __clang__
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#endif

#define KERNEL extern "C" __global__ void
#define CALLED static __device__ __attribute__((noinline))

#define X int(threadIdx.x)
#define Y int(blockIdx.y)
#define Z int(blockIdx.z)
#define U (float(X) + 0.5F)
#define V (float(Y) + 0.5F)
#define W (float(Z) + 0.5F)

using handle = unsigned long long;

struct direction {
    float x, y, z;
};

/* To this thread's texel, on faces of 8x8. */
static __device__ inline direction aim()
{
    float s = U / 4 - 1;
    float t = V / 4 - 1;
    const direction faces[6] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    return faces[Z % 6];
}
