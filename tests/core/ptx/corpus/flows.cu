/* The ways that a handle can take from a parameter to its instruction. */
#include "common.cuh"

#ifdef __clang__
#include <texsurf/device.cuh>
#define FETCH(in) texsurf::texture_2d<float>{in}.sample(U, V)
#define FETCH_VOLUME(in) texsurf::texture_3d<float>{in}.sample(U, V, W)
#define PUT(out, value) texsurf::surface_2d<texsurf::r32f>{out}.store(X, Y, value)
#define __grid_constant__
#else
#define FETCH(in) tex2D<float>(in, U, V)
#define FETCH_VOLUME(in) tex3D<float>(in, U, V, W)
#define PUT(out, value) surf2Dwrite(value, out, 4 * X, Y)
#endif

struct job {
    int one;
    handle in;
    float scale;
    handle out;

    __device__ __attribute__((noinline)) void run() const
    {
        PUT(out, scale * FETCH(in));
    }
};

struct table {
    handle in[3];
    handle out;
};

KERNEL in_struct(job given)
{
    PUT(given.out, given.scale * FETCH(given.in));
}

KERNEL in_constant_struct(const __grid_constant__ job given)
{
    given.run();
}

KERNEL by_method(job given)
{
    given.run();
}

CALLED void run_copy(job copy)
{
    PUT(copy.out, FETCH(copy.in));
}

KERNEL by_struct_value(job given)
{
    run_copy(given);
}

/* Under -G the copy goes through memory, in halves. */
KERNEL by_struct_copy(job given)
{
    job copy = given;
    copy.scale = 1;
    copy.run();
}

CALLED job make_job(handle in, handle out)
{
    return {1, in, 1, out};
}

KERNEL by_returned_struct(handle in, handle out)
{
    make_job(in, out).run();
}

CALLED float fetch(handle in)
{
    return FETCH(in);
}

CALLED void relay(handle out, handle in)
{
    PUT(out, fetch(in));
}

KERNEL by_calls(handle in, handle out)
{
    relay(out, in);
}

CALLED handle identity(handle object)
{
    return object;
}

/* One function serves both, and each must come out as itself. */
KERNEL by_shared_function(handle in, handle out)
{
    PUT(identity(out), FETCH(identity(in)));
}

CALLED float fetch_through(const handle *in)
{
    return FETCH(*in);
}

KERNEL by_address(handle in, handle out)
{
    PUT(out, fetch_through(&in));
}

KERNEL by_lambda(handle in, handle out)
{
    auto get = [&] { return FETCH(in); };
    auto put = [=](float value) { PUT(out, value); };
    put(get());
}

CALLED float descend(handle in, int depth)
{
    return depth > 0 ? (descend(in, depth - 1) + descend(in, depth - 2)) / 2 : FETCH(in);
}

KERNEL by_recursion(handle in, handle, handle out, int one)
{
    PUT(out, descend(in, one));
}

KERNEL by_choice(handle in, handle spare, handle out, int one)
{
    PUT(out, FETCH(one ? in : spare));
}

KERNEL by_swaps(handle in, handle spare, handle out, int one)
{
    for (int i = 0; i < 2 * one; i++) {
        handle kept = in;
        in = spare;
        spare = kept;
    }
    PUT(out, FETCH(in));
}

KERNEL by_mode(handle in, handle, handle out, int one)
{
    PUT(out, one ? FETCH(in) : FETCH_VOLUME(in));
}

namespace filters
{
template <int Scale> __global__ void instance(handle in, handle out)
{
    PUT(out, Scale * FETCH(in));
}

template __global__ void instance<1>(handle, handle);
} // namespace filters

KERNEL in_table(table given, int)
{
    PUT(given.out, FETCH(given.in[1]));
}

KERNEL in_table_by_index(table given, int one)
{
    PUT(given.out, FETCH(given.in[one]));
}

KERNEL in_memory(const handle *in, handle out)
{
    PUT(out, FETCH(*in));
}

/* It is fetched directly in a way that does not fit, but that is not its only use. */
KERNEL through_shared_memory(handle in, handle, handle out, int one)
{
    __shared__ volatile handle kept[8];
    kept[X] = in;
    PUT(out, one ? FETCH(kept[X]) : FETCH_VOLUME(in));
}

CALLED float fetch_volume(handle in)
{
    return FETCH_VOLUME(in);
}

KERNEL through_pointer(handle in, handle, handle out, int one)
{
    float (*volatile chosen)(handle) = one ? fetch : fetch_volume;
    PUT(out, one > 1 ? FETCH_VOLUME(in) : chosen(in));
}

KERNEL through_halves(handle in, handle, handle out, int one)
{
    volatile unsigned halves[2] = {unsigned(in), unsigned(in >> 32)};
    PUT(out, one ? FETCH(handle(halves[1]) << 32 | halves[0]) : FETCH_VOLUME(in));
}

KERNEL through_arithmetic(handle in, handle, handle out, int one)
{
    PUT(out, one ? FETCH(in * one) : FETCH_VOLUME(in));
}

KERNEL through_bytes(handle in, handle, handle out, int one)
{
    handle copy;
    for (int i = 0; i < 8 * one; i++)
        reinterpret_cast<char *>(&copy)[i] = reinterpret_cast<const char *>(&in)[i];
    PUT(out, one > 1 ? FETCH_VOLUME(in) : FETCH(copy));
}
