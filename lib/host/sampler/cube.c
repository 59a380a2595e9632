#include "host/sampler/cube.h"

#include "host/sampler/reciprocal.h"
#include "host/sampler/state.h"

const txs_cube_face txs_cube_faces[6] = {
    {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
    {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

/* For finding the longest component: NaN is shorter than any, and a subnormal is 0. */
static int64_t length_of(uint32_t bits)
{
    uint32_t magnitude = txs_float_magnitude(bits);
    if (txs_float_is_nan(bits))
        return -1;
    return magnitude >> TXS_FLOAT_FRACTION_BITS ? magnitude : 0;
}

/* Of equals, the last. */
static uint32_t longest_axis(const uint32_t vector[3])
{
    uint32_t axis = length_of(vector[1]) >= length_of(vector[0]);
    return length_of(vector[2]) >= length_of(vector[axis]) ? 2 : axis;
}

uint32_t txs_cube_project(const uint32_t direction[3], uint32_t place[2])
{
    /* The texture unit does not divide: the compiler puts this scaling before each fetch. */
    int64_t longest = length_of(direction[longest_axis(direction)]);
    float scale = texsurf_bits_to_float(txs_reciprocal(longest < 0 ? 0 : (uint32_t)longest));
    uint32_t scaled[3];
    for (int i = 0; i < 3; i++)
        scaled[i] = texsurf_float_to_bits(texsurf_bits_to_float(direction[i]) * scale);

    uint32_t axis = longest_axis(scaled);
    uint32_t face = 2 * axis + (length_of(scaled[axis]) > 0 && scaled[axis] >> 31);
    const txs_cube_face *frame = &txs_cube_faces[face];
    for (int i = 0; i < 2; i++)
        place[i] = scaled[frame->axis[i]] ^ (uint32_t)(frame->sign[i] < 0) << 31;
    return face;
}

uint32_t txs_cube_cross_edge(uint32_t face, uint32_t size, int64_t texel[2])
{
    /* The texel's centre in half texels from the cube's, once it is folded over the edge. */
    const txs_cube_face *from = &txs_cube_faces[face];
    int64_t last = (int64_t)size - 1;
    int64_t centre[3] = {0};
    centre[from->axis[2]] = from->sign[2] * last;
    for (int i = 0; i < 2; i++)
        centre[from->axis[i]] = from->sign[i] * (2 * texel[i] - last);

    uint32_t normal = from->axis[texel[1] < 0 || texel[1] > last];
    uint32_t next = 2 * normal + (centre[normal] < 0);
    const txs_cube_face *to = &txs_cube_faces[next];
    for (int i = 0; i < 2; i++)
        texel[i] = (to->sign[i] * centre[to->axis[i]] + last) / 2;
    return next;
}
