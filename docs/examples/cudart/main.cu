/*
 * texsurf beside the CUDA runtime, from C++. Both use the device's primary context, so streams,
 * memory, arrays and textures pass either way.
 */
#include <texsurf/texsurf.h>

#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <vector>

namespace
{

constexpr unsigned size = 512;
constexpr unsigned half = size / 2;

texsurf_error err;

void must(texsurf_status status)
{
    if (status != TEXSURF_OK)
        throw std::runtime_error(err.message);
}

void must(cudaError_t error)
{
    if (error != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(error));
}

/* The macros that fill in struct_size are for C. */
template <typename Struct> Struct sized()
{
    Struct value{};
    value.struct_size = sizeof value;
    return value;
}

/* Calls a create function, whose last two parameters are the object and the error. */
template <typename Object, typename Create, typename... Args>
auto own(void (*release)(Object *), Create create, Args... args)
{
    Object *object;
    must(create(args..., &object, &err));
    return std::unique_ptr<Object, decltype(release)>(object, release);
}

/* A linear filter at the corner of four texels gives their mean. */
__global__ void halve(cudaTextureObject_t in, cudaSurfaceObject_t out)
{
    unsigned x = threadIdx.x, y = blockIdx.x;
    surf2Dwrite(tex2D<float>(in, 2 * x + 1, 2 * y + 1), out, x * sizeof(float), y);
}

void halve_into(cudaArray_t result, const float *picture, cudaStream_t stream)
{
    auto context = own(texsurf_context_release, texsurf_context_create, nullptr);

    auto desc = sized<texsurf_array_desc>();
    desc.shape = TEXSURF_SHAPE_2D;
    desc.format = TEXSURF_FORMAT_R32F;
    desc.width = desc.height = size;
    auto array = own(texsurf_array_release, texsurf_array_create, context.get(), &desc);

    auto source = sized<texsurf_source>();
    source.device = reinterpret_cast<uintptr_t>(picture);
    must(texsurf_array_write(array.get(), nullptr, &source, stream, &err));

    auto sampler = sized<texsurf_sampler>();
    sampler.filter = TEXSURF_FILTER_LINEAR;
    auto in = own(texsurf_texture_release, texsurf_texture_create, array.get(), &sampler, nullptr);

    auto theirs = own(texsurf_array_release, texsurf_array_wrap, context.get(),
                      reinterpret_cast<CUarray_st *>(result), TEXSURF_FORMAT_NONE, nullptr);
    auto out = own(texsurf_surface_release, texsurf_surface_create, theirs.get(), 0);

    halve<<<half, half, 0, stream>>>(texsurf_texture_get_handle(in.get()),
                                     texsurf_surface_get_handle(out.get()));
    must(cudaGetLastError());
    /* Releasing while the kernel runs is safe, though texsurf never saw the launch. */
}

void run()
{
    std::mt19937 random(1);
    std::vector<float> picture(size * size);
    for (float &texel : picture)
        texel = random() % 1000;

    cudaStream_t stream;
    float *on_device;
    cudaArray_t result;
    auto format = cudaCreateChannelDesc<float>();
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    must(cudaMallocArray(&result, &format, half, half, cudaArraySurfaceLoadStore));
    must(cudaMallocAsync(&on_device, picture.size() * sizeof(float), stream));
    must(cudaMemcpyAsync(on_device, picture.data(), picture.size() * sizeof(float),
                         cudaMemcpyDefault, stream));

    halve_into(result, on_device, stream);

    std::vector<float> halved(half * half);
    size_t row = half * sizeof(float);
    must(cudaMemcpy2DFromArrayAsync(halved.data(), row, result, 0, 0, row, half, cudaMemcpyDefault,
                                    stream));
    must(cudaFreeAsync(on_device, stream));
    must(cudaStreamSynchronize(stream));
    must(cudaFreeArray(result));
    must(cudaStreamDestroy(stream));

    for (unsigned i = 0; i < half * half; i++) {
        const float *quad = &picture[i / half * 2 * size + i % half * 2];
        if (halved[i] != (quad[0] + quad[1] + quad[size] + quad[size + 1]) / 4)
            throw std::runtime_error("a texel is not the mean of its four");
    }
    std::printf("all %ux%u texels are right\n", half, half);
}

} // namespace

int main()
{
    try {
        run();
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
