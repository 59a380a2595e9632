/* Fatbins and cubins, whole and damaged. */
#include "core/binary/cubin.h"
#include "core/binary/samples.h"
#include "fuzz/ptx.h"

static const char *const readable[] = {"lz4.fatbin", "zstd.fatbin", "plain.fatbin"};

static texsurf_status read_ptx(const char *name, uint32_t architecture, texsurf_ptx **out)
{
    txs_bytes fatbin = read_sample(name);
    return texsurf_ptx_read_fatbin(fatbin.data, fatbin.size, architecture, out, &err);
}

START_TEST(the_ptx_that_suits_the_gpu_is_read)
{
    static const struct {
        uint32_t architecture;
        const char *target;
    } choices[] = {{50, "sm_75"}, {75, "sm_75"},  {89, "sm_75"},
                   {90, "sm_90"}, {120, "sm_90"}, {0, "sm_90"}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        texsurf_ptx *ptx;
        texsurf_ptx_info info;
        texsurf_use_info use;
        ASSERT_OK(read_ptx(readable[_i], choices[i].architecture, &ptx));
        texsurf_ptx_get_info(ptx, &info, sizeof info);
        ck_assert_str_eq(info.target, choices[i].target);
        ck_assert_uint_eq(info.kernels, 2);
        texsurf_signature_get_use(texsurf_ptx_get_signature(ptx, 0), 0, &use, sizeof use);
        ck_assert_str_eq(use.instruction, "tex.2d.v4.f32.f32");
        ck_assert_uint_eq(use.line, 10);
        texsurf_ptx_release(ptx);
    }
}
END_TEST

START_TEST(what_cannot_be_read_says_why)
{
    enum {
        FLAGS_AT = 16 + 41
    };
    texsurf_ptx *ptx;
    ASSERT_RULE(read_ptx("no-ptx.fatbin", 90, &ptx), FATBIN_PTX);
    ASSERT_SAYS("holds no PTX");
    ASSERT_RULE(read_ptx("concat.fatbin", 90, &ptx), FATBIN_PTX);
    ASSERT_SAYS("--concat");
    ASSERT_RULE(read_ptx("kernels.ptx", 90, &ptx), MODULE_CONTENT);

    txs_bytes fatbin = read_sample("zstd.fatbin");
    ASSERT_RULE(texsurf_ptx_read_fatbin(fatbin.data, fatbin.size - 1, 75, &ptx, &err),
                MODULE_CONTENT);
    ((uint8_t *)fatbin.data)[FLAGS_AT] = 0x40;
    ASSERT_RULE(texsurf_ptx_read_fatbin(fatbin.data, fatbin.size, 75, &ptx, &err), FATBIN_PTX);
    ASSERT_SAYS("neither LZ4 nor Zstandard");
    ck_assert_ptr_null(ptx);
}
END_TEST

START_TEST(a_cubin_tells_its_required_block)
{
    size_t size;
    char *data = read_sample_cubin(readable[_i], &size);
    const txs_bytes cubin = {(uint8_t *)data, size};
    uint32_t block[3] = {0};
    txs_cubin_get_required_block(cubin, "peek", block);
    ck_assert_uint_eq(block[0], 0);
    txs_cubin_get_required_block(cubin, "_Z4tileILi6EEvPi", block);
    ck_assert(block[0] == 64 && block[1] == 2 && block[2] == 1);
    ASSERT_OK(texsurf_check_code(data, size, &err));
    free(data);
    ASSERT_RULE(
        txs_fatbin_extract(read_sample(readable[_i]), TEXSURF_CODE_CUBIN, 100, &data, &size, &err),
        FATBIN_PTX);
}
END_TEST

/* It also uses free and dynamic shared memory, which no file defines. */
START_TEST(an_unlinked_cubin_names_what_it_lacks)
{
    size_t size;
    char *cubin = read_sample_cubin("unlinked.fatbin", &size);
    ASSERT_RULE(texsurf_check_code(cubin, size, &err), MODULE_UNLINKED);
    ASSERT_SAYS("uses shade(float) (_Z5shadef),");
    free(cubin);
}
END_TEST

START_TEST(ptx_is_unlinked_only_by_what_it_uses)
{
    static const struct {
        const char *body, *lacks;
    } cases[] = {
        {"call shade;", "uses shade,"},
        {"ld.global.u64 a, [table + 8];", "uses table,"},
        {"mov.u64 a, shade;", "uses shade,"},
        {"call free, (a);", NULL},
        {".reg .b64 table; mov.u64 a, table;", NULL},
    };
    for (size_t i = 0; i < TXS_COUNT(cases); i++) {
        char text[400];
        snprintf(text, sizeof text,
                 ".version 8.0 .target sm_75 .extern .func unused(); .extern .func shade();"
                 ".extern .global .b64 table[]; .extern .func free(.param .b64 pointer);"
                 ".entry paint() { .reg .b64 a; %s }",
                 cases[i].body);
        texsurf_ptx *ptx;
        ASSERT_OK(texsurf_ptx_read(text, sizeof text, &ptx, &err));
        if (cases[i].lacks) {
            ASSERT_RULE(texsurf_ptx_check_linked(ptx, &err), MODULE_UNLINKED);
            ASSERT_SAYS(cases[i].lacks);
        } else {
            ASSERT_OK(texsurf_ptx_check_linked(ptx, &err));
        }
        texsurf_ptx_release(ptx);
    }
}
END_TEST

/* The fuzzer's entry aborts on what is unsound. Each copy has its exact size, for a sanitizer. */
static void damage(const void *data, size_t size, rng *rng)
{
    for (int round = 0; round < 1500; round++) {
        uint8_t *copy = memcpy(malloc(size), data, size);
        for (uint32_t hits = random_between(rng, 1, 4); hits > 0; hits--)
            copy[random_between(rng, 4, (uint32_t)size - 1)] = (uint8_t)random_u64(rng);
        ck_assert_int_eq(LLVMFuzzerTestOneInput(copy, size), 0);
        free(copy);
    }
}

START_TEST(damage_is_survived)
{
    static const char *const names[] = {"lz4.fatbin", "zstd.fatbin", "unlinked.fatbin"};
    rng rng = {(uint64_t)_i};
    txs_bytes fatbin = read_sample(names[_i]);
    damage(fatbin.data, fatbin.size, &rng);
    size_t size;
    char *cubin = read_sample_cubin(names[_i], &size);
    damage(cubin, size, &rng);
    free(cubin);
}
END_TEST

SUITE("binaries")
{
    tcase_add_loop_test(tests, the_ptx_that_suits_the_gpu_is_read, 0, COUNT_OF(readable));
    tcase_add_test(tests, what_cannot_be_read_says_why);
    tcase_add_loop_test(tests, a_cubin_tells_its_required_block, 0, 2);
    tcase_add_test(tests, an_unlinked_cubin_names_what_it_lacks);
    tcase_add_test(tests, ptx_is_unlinked_only_by_what_it_uses);
    tcase_add_loop_test(tests, damage_is_survived, 0, 3);
}
