/* The common traits, from the toolkit's libcu++. All of its namespace would clash with <cmath>. */
#ifndef TEXSURF_STD_TYPE_TRAITS
#define TEXSURF_STD_TYPE_TRAITS

#include <cuda/std/type_traits>

#define TEXSURF_NAME(name) using ::cuda::std::name;
#define TEXSURF_TYPE(name) TEXSURF_NAME(name) TEXSURF_14(name##_t)
#define TEXSURF_TEST(name) TEXSURF_NAME(name) TEXSURF_17(name##_v)
#if __cplusplus >= 201402L
#define TEXSURF_14 TEXSURF_NAME
#else
#define TEXSURF_14(name)
#endif
#if __cplusplus >= 201703L
#define TEXSURF_17 TEXSURF_NAME
#else
#define TEXSURF_17(name)
#endif

// clang-format off
namespace std
{
TEXSURF_NAME(declval) TEXSURF_NAME(false_type) TEXSURF_NAME(integral_constant)
TEXSURF_NAME(true_type)
TEXSURF_TYPE(add_const) TEXSURF_TYPE(add_pointer) TEXSURF_TYPE(common_type)
TEXSURF_TYPE(conditional) TEXSURF_TYPE(decay) TEXSURF_TYPE(enable_if)
TEXSURF_TYPE(make_signed) TEXSURF_TYPE(make_unsigned) TEXSURF_TYPE(remove_const)
TEXSURF_TYPE(remove_cv) TEXSURF_TYPE(remove_pointer) TEXSURF_TYPE(remove_reference)
TEXSURF_TYPE(underlying_type)
TEXSURF_TEST(is_arithmetic) TEXSURF_TEST(is_array) TEXSURF_TEST(is_base_of)
TEXSURF_TEST(is_class) TEXSURF_TEST(is_const) TEXSURF_TEST(is_convertible)
TEXSURF_TEST(is_enum) TEXSURF_TEST(is_floating_point) TEXSURF_TEST(is_integral)
TEXSURF_TEST(is_pointer) TEXSURF_TEST(is_reference) TEXSURF_TEST(is_same)
TEXSURF_TEST(is_signed) TEXSURF_TEST(is_trivially_copyable) TEXSURF_TEST(is_unsigned)
TEXSURF_TEST(is_void)
TEXSURF_17(bool_constant) TEXSURF_17(conjunction) TEXSURF_17(disjunction)
TEXSURF_17(negation) TEXSURF_17(void_t)
} // namespace std
// clang-format on

#undef TEXSURF_17
#undef TEXSURF_14
#undef TEXSURF_TEST
#undef TEXSURF_TYPE
#undef TEXSURF_NAME

#endif
