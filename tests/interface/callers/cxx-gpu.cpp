// A texture and a launch from C++17, with the kernel of an example.
#include "caller.hpp"
#include "support/skip.h"

#include <array>
#include <string>

namespace
{

constexpr uint32_t width = 1000;

owned<texsurf_kernel> load_sum(texsurf_context *context)
{
    const char *srcdir = std::getenv("srcdir");
    auto path = std::string(srcdir ? srcdir : ".") + "/docs/examples/texture-arguments.ptx";
    auto module = make(texsurf_module_load_file, texsurf_module_release, context, path.c_str());
    return make(texsurf_module_get_kernel, texsurf_kernel_release, module.get(), "sum");
}

owned<texsurf_texture> upload(texsurf_context *context, const std::vector<float> &texels,
                              CUstream_st *stream)
{
    auto desc = describe_floats(TEXSURF_SHAPE_1D, width, 1);
    auto array = make(texsurf_array_create, texsurf_array_release, context, &desc);
    auto source = in_host<texsurf_source>(texels);
    must(texsurf_array_write(array.get(), nullptr, &source, stream, &err));
    return make(texsurf_texture_create, texsurf_texture_release, array.get(), nullptr, nullptr);
}

void a_kernel_fetches_the_texels(texsurf_context *context)
{
    auto own_stream = make(texsurf_stream_create, texsurf_stream_release, context, nullptr);
    CUstream_st *stream = texsurf_stream_get_handle(own_stream.get());
    auto texels = random_texels(width);
    auto texture = upload(context, texels, stream);
    auto desc = sized<texsurf_buffer_desc>();
    desc.size = width * sizeof(float);
    auto out = make(texsurf_buffer_create, texsurf_buffer_release, context, &desc);

    std::array args{texsurf_arg_texture(texture.get()), texsurf_arg_u64(0), texsurf_arg_i32(0),
                    texsurf_arg_u32(width), texsurf_arg_buffer(out.get())};
    auto launch = sized<texsurf_launch>();
    launch.extent[0] = width;
    must(texsurf_kernel_launch(load_sum(context).get(), &launch, args.data(), args.size(), stream,
                               &err));

    std::vector<float> fetched(width);
    must(texsurf_buffer_read(out.get(), 0, fetched.data(), desc.size, stream, &err));
    require(fetched == texels, "the kernel fetches what was written");
}

} // namespace

int main()
{
    texsurf_context *handle = nullptr;
    if (texsurf_context_create(nullptr, &handle, &err) != TEXSURF_OK)
        return skip_without_gpu(&err);
    owned<texsurf_context> context(handle, texsurf_context_release);
    a_kernel_fetches_the_texels(context.get());
}
