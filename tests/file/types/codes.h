/* Our formats as Vulkan and DXGI number them, written out apart from the library's tables. */
#ifndef TESTS_FILES_CODES_H
#define TESTS_FILES_CODES_H

#include "support/test.h"

/* In the order of texsurf_format. */
static const struct {
    uint32_t vulkan, dxgi;
} codes[LAST_FORMAT + 1] = {
    // clang-format off
    {0, 0},
    {9, 61},   {16, 49},  {37, 28},  /* 8 */
    {10, 63},  {17, 51},  {38, 31},  /* 8-snorm */
    {13, 62},  {20, 50},  {41, 30},  /* 8-uint */
    {14, 64},  {21, 52},  {42, 32},  /* 8-sint */
    {70, 56},  {77, 35},  {91, 11},  /* 16 */
    {71, 58},  {78, 37},  {92, 13},  /* 16-snorm */
    {74, 57},  {81, 36},  {95, 12},  /* 16-uint */
    {75, 59},  {82, 38},  {96, 14},  /* 16-sint */
    {98, 42},  {101, 17}, {107, 3},  /* 32-uint */
    {99, 43},  {102, 18}, {108, 4},  /* 32-sint */
    {76, 54},  {83, 34},  {97, 10},  /* 16f */
    {100, 41}, {103, 16}, {109, 2},  /* 32f */
    {43, 29},  {64, 24},             /* rgba8-srgb and rgb10a2 */
    {133, 71}, {134, 72}, {135, 74}, {136, 75}, {137, 77}, {138, 78}, /* BC1 to BC3 */
    {139, 80}, {140, 81}, {141, 83}, {142, 84},                       /* BC4 and BC5 */
    {143, 95}, {144, 96}, {145, 98}, {146, 99},                       /* BC6H and BC7 */
    // clang-format on
};

/* A stored texel, and ours that it becomes, with the first channel in the low bits. */
typedef struct widening {
    uint64_t stored;
    const char *format;
    uint64_t texel;
} widening;

#endif
