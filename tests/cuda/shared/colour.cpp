/* The device header's video colours, compiled for the CPU, against the standards. */
#include "cuda/shared/colour.h"

#pragma GCC diagnostic ignored "-Wattributes" /* The host's compiler knows no `device`. */
#include <texsurf/device/video.cuh>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

using namespace texsurf;

static void expect(const char *what, video_coding coding, double got, double wanted, double slack)
{
    if (std::abs(got - wanted) <= slack)
        return;
    std::printf("matrix %d, range %d, %d bits: %s is %.9g, not %.9g\n", int(coding.matrix),
                int(coding.range), coding.bits, what, got, wanted);
    std::exit(EXIT_FAILURE);
}

/* The codes that a unorm sample of 1 stands for. */
static double unorm_one(video_coding coding)
{
    return coding.bits == 8 ? 255 : std::ldexp(65535, coding.bits - 16);
}

static void expect_codes(video_coding coding, float4 rgb, const double (&wanted)[3], double slack)
{
    ycbcr pixel = coding.from_rgb(rgb);
    const float samples[] = {pixel.luma, pixel.chroma.x, pixel.chroma.y};
    for (int i = 0; i < 3; i++) {
        double code = samples[i] * unorm_one(coding);
        expect("a code", coding, code, std::round(code), 0.02);
        expect("a code", coding, std::round(code), wanted[i], slack);
    }
}

/* Colour bars at full strength, as test signals have them. */
static void check_bars()
{
    const video_coding sd{video_matrix::bt601, video_range::limited, 8};
    const video_coding hd{video_matrix::bt709, video_range::limited, 10};
    const video_coding uhd{video_matrix::bt2020, video_range::limited, 10};
    const video_coding jpeg{video_matrix::bt601, video_range::full, 8};
    expect_codes(sd, {1, 0, 0, 1}, {81, 90, 240}, 0);
    expect_codes(sd, {0, 1, 0, 1}, {145, 54, 34}, 0);
    expect_codes(hd, {1, 1, 1, 1}, {940, 512, 512}, 0);
    expect_codes(hd, {1, 0, 0, 1}, {250, 409, 960}, 0);
    expect_codes(hd, {0, 0, 1, 1}, {127, 960, 471}, 0);
    expect_codes(uhd, {0, 1, 0, 1}, {658, 189, 100}, 0);
    expect_codes(jpeg, {1, 0, 0, 1}, {76, 85, 255}, 0);
    expect_codes(jpeg, {NAN, 0, 0, 1}, {0, 0, 0}, 0);
}

static void check_at_random(video_coding coding, std::mt19937 &random)
{
    std::uniform_real_distribution<float> light(-0.2F, 1.2F);
    const double last = std::ldexp(1, coding.bits) - 1;
    const float4 rgb = {light(random), light(random), light(random), 0};
    const double given[] = {rgb.x, rgb.y, rgb.z};
    double codes[3];
    encode_colour(int(coding.matrix), int(coding.range), coding.bits, given, codes);
    auto sample = [&](int i) { return float(codes[i] / unorm_one(coding)); };

    float4 back = coding.to_rgb({sample(0), {sample(1), sample(2)}});
    const double decoded[] = {back.x, back.y, back.z};
    for (int i = 0; i < 3; i++) {
        expect("a decoded channel", coding, decoded[i], given[i], 1e-6);
        codes[i] = std::clamp(codes[i], 0.0, last);
    }
    expect("alpha", coding, back.w, 1, 0);
    expect_codes(coding, rgb, codes, 0.5 + last * 4e-7);
}

int main()
{
    check_bars();
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): each run is to be the same.
    for (int run = 0; run < 240000; run++) {
        const int bits[] = {8, 10, 12, 16};
        check_at_random({video_matrix(run % 3), video_range(run / 3 % 2), bits[run / 6 % 4]},
                        random);
    }

    /* Pixel 4 has chroma sample 2 on it, or a quarter of a sample to its right. */
    expect("a coordinate", {}, chroma_coordinate(4, chroma_siting::every), 4.5, 0);
    expect("a coordinate", {}, chroma_coordinate(4, chroma_siting::even), 2.5, 0);
    expect("a coordinate", {}, chroma_coordinate(4, chroma_siting::between), 2.25, 0);
    return EXIT_SUCCESS;
}
