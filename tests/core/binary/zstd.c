/* Our Zstandard decoder, against what libzstd packs. */
#include "core/base/arithmetic.h"
#include "core/binary/unpack.h"
#include "support/test.h"

#include <zstd.h>

/* Stretches of few or many symbols, with few or many repeats, so that every kind of block comes. */
static void fill(rng *rng, uint8_t *data, uint32_t size)
{
    for (uint32_t at = 0; at < size;) {
        uint32_t end = at + random_between(rng, 1, size);
        uint32_t symbols = 1U << random_between(rng, 0, 8);
        uint32_t longest = 1U << random_between(rng, 0, 12);
        uint32_t gap = 1U << random_between(rng, 0, 12);
        for (end = TXS_MIN(end, size); at < end;) {
            for (uint32_t n = random_between(rng, 1, gap); n > 0 && at < end; n--)
                data[at++] = (uint8_t)random_between(rng, 0, random_between(rng, 0, symbols - 1));
            uint32_t distance = random_between(rng, 1, random_u64(rng) % 2 ? at : TXS_MIN(at, 9));
            for (uint32_t n = random_between(rng, 0, longest); n > 0 && at < end; n--, at++)
                data[at] = data[at - distance];
        }
    }
}

START_TEST(what_libzstd_packs_comes_back)
{
    rng rng = {(uint64_t)_i};
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    for (int round = 0; round < 20; round++) {
        uint32_t size = random_between(&rng, 1, 1U << round);
        size_t room = ZSTD_compressBound(size);
        uint8_t *data = malloc(size);
        uint8_t *packed = malloc(room);
        fill(&rng, data, size);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel,
                               (int)random_between(&rng, 0, 18) - 2);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, _i % 2);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_contentSizeFlag, _i / 2 % 2);
        txs_bytes in = {packed, ZSTD_compress2(packer, packed, room, data, size)};
        ck_assert(!ZSTD_isError(in.size));

        txs_unpacked out = {malloc(size), size, 0};
        ck_assert_uint_eq(txs_unpack_zstd(in, &out), TEXSURF_OK);
        ck_assert_int_eq(memcmp(out.data, data, size), 0);
        out.used = 0;
        ck_assert_uint_eq(txs_unpack_zstd((txs_bytes){packed, in.size - 1}, &out),
                          TEXSURF_E_BAD_FILE);
        ck_assert_uint_eq(txs_unpack_zstd(in, &(txs_unpacked){out.data, size / 2, 0}),
                          size > 1 ? TEXSURF_E_BAD_FILE : TEXSURF_OK);
        free(out.data);
        free(packed);
        free(data);
    }
    ZSTD_freeCCtx(packer);
}
END_TEST

SUITE("zstd")
{
    tcase_add_loop_test(tests, what_libzstd_packs_comes_back, 0, 16);
}
