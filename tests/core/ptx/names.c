/* Finding a kernel by its C++ name. The symbols are nvcc's, and their spellings c++filt's. */
#include "core/ptx/names.h"
#include "core/ptx/demangle.h"
#include "support/test.h"

static const struct {
    const char *symbol;
    const char *spelled;
} spellings[] = {
    {"plain", ""},
    {"_Z1kv", "k()"},
    {"_Z4nameILi6EEvPf", "name<6>(float*)"},
    {"_Z4nameILin6ELb1EEvPKfS1_", "name<-6, true>(float const*, float const*)"},
    {"_ZN2fx4blurI6float4Lj3EEEvPT_PKS2_y",
     "fx::blur<float4, 3>(float4*, float4 const*, unsigned long long)"},
    {"_ZN2fx4pickILNS_4modeE1EEEvNS_3boxIiEE", "fx::pick<(fx::mode)1>(fx::box<int>)"},
    {"_Z4manyIJifEEvDpT_", "many<int, float>(int, float)"},
    {"_Z4manyIJEEvDpT_", "many<>()"},
    {"_ZN12_GLOBAL__N_16hiddenEPi", "hidden(int*)"},
    {"_ZL5quietPi", "quiet(int*)"},
    {"_Z4callIiEvPFvT_E", "call<int>"},
    {"_Z4callIPFviEEvT_", "call"},
    {"_Z4keepSaIiE", "keep"},
    {"_Z99short", ""},
};

START_TEST(symbols_are_spelled_as_far_as_they_are_understood)
{
    txs_demangled name;
    txs_demangle(spellings[_i].symbol, &name);
    ck_assert_str_eq(name.text, spellings[_i].spelled);
}
END_TEST

static const char *const symbols[] = {
    "_Z4nameILi6EEvPf",
    "_Z4nameILi60EEvPf",
    "_ZN2fx4blurI6float4Lj3EEEvPT_PKS2_y",
    "_ZN2fx4blurIhLj3EEEvPT_PKS1_y",
    "_Z4fillPf",
    "_Z4fillPKi",
    "_Z4wideIlEvv",
    "_Z4wideIxEvv",
    "_Z4flagILb1EN2fx3boxEEvv",
    "_Z4callIPFviEEvT_",
};

static texsurf_status find(const char *name, uint32_t *index)
{
    return txs_find_kernel_name(symbols, COUNT_OF(symbols), name, index, &err);
}

static const struct {
    const char *name;
    uint32_t index;
} found[] = {
    {"name<6>", 0},
    {"name < 6 > ", 0},
    {"name<6>(float *)", 0},
    {"name<60>", 1},
    {"name<0x3c>", 1},
    {"blur<float4,3>", 2},
    {"fx::blur<float4, 3u>", 2},
    {"blur<unsigned char, 3>", 3},
    {"blur<uint8_t, 3>", 3},
    {"fill(float*)", 4},
    {"fill(const int *)", 5},
    {"wide<long>", 6},
    {"wide<long long>", 7},
    {"flag<true, fx::box>", 8},
    {"flag<1, box>", 8},
    {"flag", 8},
    {"call", 9},
};

START_TEST(a_kernel_is_found_as_cpp_would_name_it)
{
    uint32_t index;
    ASSERT_OK(find(found[_i].name, &index));
    ck_assert_uint_eq(index, found[_i].index);
}
END_TEST

START_TEST(candidates_are_listed_as_they_can_be_given)
{
    uint32_t index;
    ASSERT_RULE(find("name", &index), KERNEL_AMBIGUOUS);
    ASSERT_SAYS("give one of name<6>, name<60> [");
    ASSERT_RULE(find("fill", &index), KERNEL_AMBIGUOUS);
    ASSERT_SAYS("fill(float*), fill(int const*) [");
    ASSERT_RULE(find("wide<int64_t>", &index), KERNEL_AMBIGUOUS);
    ASSERT_RULE(find("name<7>", &index), KERNEL_NAME);
    ASSERT_SAYS("has name<6>, name<60> [");
    ASSERT_RULE(find("ame", &index), KERNEL_NAME);
    ASSERT_SAYS("fx::blur<float4, 3>, fx::blur<unsigned char, 3>");
    ASSERT_SAYS("wide<long long> and 2 more");

    static const char *const absent[] = {
        "",       "<",        "name<", "name<6", "name<-6>", "blur<float4>", "flag<1, other::box>",
        "fill()", "call<int>"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        ASSERT_RULE(find(absent[i], &index), KERNEL_NAME);
}
END_TEST

START_TEST(any_symbol_is_spelled_within_bounds)
{
    static const char *const pieces[] = {"N",   "E",  "I",  "J",  "L", "P", "K",    "S_",
                                         "S1_", "T_", "Dp", "St", "i", "v", "3abc", "7"};
    rng rng = {1};
    for (int round = 0; round < 20000; round++) {
        char symbol[1024] = "_Z1kI";
        char *end = symbol + strlen(symbol);
        for (uint32_t n = random_between(&rng, 0, 200); n > 0; n--)
            end = stpcpy(end, pieces[random_u64(&rng) % COUNT_OF(pieces)]);
        txs_demangled name;
        txs_demangle(symbol, &name);
        if (name.name_end > name.arguments_end || strlen(name.text) != name.params_end)
            ck_abort_msg("%s gives %s", symbol, name.text);
    }
}
END_TEST

SUITE("names")
{
    tcase_add_loop_test(tests, symbols_are_spelled_as_far_as_they_are_understood, 0,
                        COUNT_OF(spellings));
    tcase_add_loop_test(tests, a_kernel_is_found_as_cpp_would_name_it, 0, COUNT_OF(found));
    tcase_add_test(tests, candidates_are_listed_as_they_can_be_given);
    tcase_add_test(tests, any_symbol_is_spelled_within_bounds);
}
