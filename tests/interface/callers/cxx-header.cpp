// texsurf.hpp: what it lets through, and what does not compile.
#include <texsurf/texsurf.hpp>

#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN(clang-diagnostic-c++20-designator): this file is built as C++20.
namespace ts = texsurf::cxx;

namespace
{

using mip_field = decltype(ts::sampler::mip_filter);
static_assert(std::is_convertible_v<ts::mip_filter, mip_field>);
static_assert(std::is_convertible_v<decltype(TEXSURF_MIP_FILTER_LINEAR), mip_field>);
static_assert(!std::is_convertible_v<decltype(TEXSURF_FILTER_LINEAR), mip_field>);
static_assert(!std::is_convertible_v<ts::filter, mip_field>);
static_assert(!std::is_copy_constructible_v<ts::texture>);
static_assert(offsetof(ts::sampler, border) == offsetof(texsurf_sampler, border));

void require(bool holds, const char *what)
{
    if (holds)
        return;
    std::fprintf(stderr, "failed: %s\n", what);
    std::exit(EXIT_FAILURE);
}

void descriptors_reach_the_library()
{
    auto image = ts::create(texsurf_image_create, ts::array_desc{.shape = ts::shape::_1d,
                                                                 .format = ts::format::r32f,
                                                                 .width = 2,
                                                                 .levels = 2});
    *static_cast<float *>(texsurf_image_get_data(image, 1)) = 100;
    const float row[] = {0.5F, 0.25F};
    float sample = 0;
    auto sampler = TEXSURF_SAMPLER(.mip_filter = TEXSURF_MIP_FILTER_LINEAR, .normalized = 1);
    ts::call(texsurf_image_sample, image, sampler, nullptr, ts::batch{.count = 1},
             TEXSURF_SOURCE(.host = row, .size = sizeof row),
             ts::target{.host = &sample, .size = sizeof sample});
    require(sample == 25, "a quarter of level 1 is blended in");
}

void the_last_owner_ends_a_loan()
{
    float texel = 0;
    int calls = 0;
    ts::image first;
    auto loan = ts::loan{.done = [](void *user) { ++*static_cast<int *>(user); }, .user = &calls};
    auto desc = ts::array_desc{.shape = ts::shape::_1d, .format = ts::format::r32f, .width = 1};
    require(texsurf_image_wrap(desc, &texel, sizeof texel, loan, first.out(), nullptr) ==
                TEXSURF_OK,
            "the image is wrapped");
    ts::image second = first.share();
    first = std::move(second);
    require(calls == 0 && first, "one owner is left");
    first.reset();
    require(calls == 1, "the loan ends once");
    require(ts::texture().release_after(nullptr) == TEXSURF_OK, "nothing is released");
}

texsurf_rule rule_of_an_oblong_cube()
{
    try {
        auto cube = ts::create(texsurf_image_create, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE,
                                                                        .format = TEXSURF_FORMAT_R8,
                                                                        .width = 2, .height = 3));
    } catch (const ts::error &failure) {
        return failure.record.rule;
    }
    return TEXSURF_RULE_NONE;
}

} // namespace

int main()
try {
    descriptors_reach_the_library();
    the_last_owner_ends_a_loan();
    require(rule_of_an_oblong_cube() == TEXSURF_RULE_CUBE_SQUARE, "a refusal is thrown");
} catch (const ts::error &failure) {
    require(false, failure.what());
}
// NOLINTEND(clang-diagnostic-c++20-designator)
