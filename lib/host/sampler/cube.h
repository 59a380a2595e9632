/* From a direction to a cube's face, and from a face to its neighbours. */
#ifndef TXS_HOST_SAMPLER_CUBE_H
#define TXS_HOST_SAMPLER_CUBE_H

#include <stdint.h>

/* The direction's axis that is a face's x, its y and its normal, and the sign of each. */
typedef struct txs_cube_face {
    uint8_t axis[3];
    int8_t sign[3];
} txs_cube_face;

extern const txs_cube_face txs_cube_faces[6];

/* The face that a direction points at, and the place on it, from -1 to 1. Floats go as bits. */
uint32_t txs_cube_project(const uint32_t direction[3], uint32_t place[2]);

/* Take a texel that lies just past one edge of a face to where it is on the next. Gives that. */
uint32_t txs_cube_cross_edge(uint32_t face, uint32_t size, int64_t texel[2]);

#endif
