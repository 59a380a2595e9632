// Host images from C++17.
#include "caller.hpp"

#include <string_view>

namespace
{

constexpr uint32_t width = 26;
constexpr uint32_t height = 14;

void mips_are_means()
{
    auto desc = describe_floats(TEXSURF_SHAPE_2D, width, height);
    desc.levels = 2;
    auto image = make(texsurf_image_create, texsurf_image_release, &desc);
    auto texels = random_texels(width * height);
    auto source = in_host<texsurf_source>(texels);
    must(texsurf_image_write(image.get(), nullptr, &source, &err));
    must(texsurf_image_generate_mips(image.get(), nullptr, &err));

    std::vector<float> half(texels.size() / 4);
    auto region = sized<texsurf_region>();
    region.level = 1;
    auto target = in_host<texsurf_target>(half);
    must(texsurf_image_read(image.get(), &region, &target, &err));
    for (size_t i = 0; i < half.size(); i++) {
        const float *corner = &texels[i / (width / 2) * 2 * width + i % (width / 2) * 2];
        require(half[i] == (corner[0] + corner[1] + corner[width] + corner[width + 1]) / 4,
                "a texel of level 1 is the mean of four");
    }
}

void a_lambda_ends_a_loan()
{
    auto desc = describe_floats(TEXSURF_SHAPE_2D, width, height);
    std::vector<float> texels(width * height);
    int calls = 0;
    auto loan = sized<texsurf_loan>();
    loan.done = [](void *user) { ++*static_cast<int *>(user); };
    loan.user = &calls;

    auto image = make(texsurf_image_wrap, texsurf_image_release, &desc, texels.data(),
                      texels.size() * sizeof(float), &loan);
    require(calls == 0, "the loan lasts as long as the image");
    image.reset();
    require(calls == 1, "the loan ends once");
}

void a_refusal_names_its_rule()
{
    auto desc = describe_floats(TEXSURF_SHAPE_CUBE, width, height);
    texsurf_image *image = nullptr;
    require(texsurf_image_create(&desc, &image, &err) == TEXSURF_E_INVALID, "cubes are square");
    require(err.rule == TEXSURF_RULE_CUBE_SQUARE, err.message);
    require(std::string_view(err.message).find("[cube-square]") != std::string_view::npos,
            err.message);
}

} // namespace

int main()
{
    mips_are_means();
    a_lambda_ends_a_loan();
    a_refusal_names_its_rule();
}
