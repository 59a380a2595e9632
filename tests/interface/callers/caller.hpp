// What a C++17 program needs in order to use the library with none of its macros.
#ifndef TESTS_CALLERS_CALLER_HPP
#define TESTS_CALLERS_CALLER_HPP

#include <texsurf/texsurf.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <vector>

inline texsurf_error err;

inline void require(bool holds, const char *what)
{
    if (holds)
        return;
    std::fprintf(stderr, "failed: %s\n", what);
    std::exit(EXIT_FAILURE);
}

inline void must(texsurf_status status)
{
    require(status == TEXSURF_OK, err.message);
}

template <typename Struct> Struct sized()
{
    Struct value{};
    value.struct_size = sizeof value;
    return value;
}

template <typename Object> using owned = std::unique_ptr<Object, void (*)(Object *)>;

// Owns what `create` stores in its last argument but one.
template <typename Object, typename Create, typename... Args>
owned<Object> make(Create create, void (*release)(Object *), Args... args)
{
    Object *object = nullptr;
    must(create(args..., &object, &err));
    return {object, release};
}

template <typename Memory, typename Values> Memory in_host(Values &values)
{
    auto memory = sized<Memory>();
    memory.host = values.data();
    memory.size = values.size() * sizeof values[0];
    return memory;
}

inline texsurf_array_desc describe_floats(texsurf_shape shape, uint32_t width, uint32_t height)
{
    auto desc = sized<texsurf_array_desc>();
    desc.shape = shape;
    desc.format = TEXSURF_FORMAT_R32F;
    desc.width = width;
    desc.height = height;
    return desc;
}

// Whole numbers, so that means of four are exact.
inline std::vector<float> random_texels(size_t count)
{
    std::mt19937 generator(1);
    std::vector<float> texels(count);
    for (float &texel : texels)
        texel = static_cast<float>(generator() % 4096);
    return texels;
}

#endif
