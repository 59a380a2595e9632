/* Valid files, cut short and changed at random. */
#include "file/common.h"
#include "fuzz/probe.h"

enum {
    FILES = 12,
    CHANGES = 150, /* For each file. */
    HEADER_BYTES = 200,
};

static blob seed_of(int type, uint64_t seed)
{
    size_t size;
    unsigned char *data = create_seed((texsurf_file_type)type, seed, &size);
    ck_assert_ptr_nonnull(data);
    blob file = {0};
    append(&file, data, size);
    texsurf_file_free(data);
    return file;
}

START_TEST(a_file_cut_anywhere_is_refused)
{
    for (uint64_t seed = 0; seed < FILES; seed++) {
        blob file = seed_of(_i, seed);
        size_t needed = file.size - (_i == TEXSURF_FILE_PNG ? PNG_END_BYTES : 0);
        for (size_t size = 0; size < needed; size++) {
            blob start = {0};
            append(&start, file.data, size);
            /* Too little of a signature is no type. */
            if (load_blob(start, NULL, NULL) == TEXSURF_OK ||
                (err.rule != TEXSURF_RULE_FILE_TRUNCATED && size >= 12))
                ck_abort_msg("seed %d, cut at %zu: %s", (int)seed, size, err.message);
        }
        ASSERT_OK(load_blob(file, NULL, NULL));
    }
}
END_TEST

static void change_field(rng *rng, blob file)
{
    static const uint32_t edges[] = {0, 1, 2, 6, 0x80, 0xFFFF, 1U << 31, UINT32_MAX};
    size_t size = random_between(rng, 0, 1) && file.size >= 4 ? 4 : 1;
    size_t end =
        file.size < HEADER_BYTES || random_between(rng, 0, 3) == 0 ? file.size : HEADER_BYTES;
    size_t offset = random_between(rng, 0, (uint32_t)(end - size)) / size * size;
    uint64_t value = random_u64(rng);
    set_field(file, offset, size, size == 4 ? edges[value % COUNT_OF(edges)] : value);
}

START_TEST(a_changed_file_is_refused_or_read)
{
    for (uint64_t seed = 0; seed < FILES * CHANGES; seed++) {
        rng rng = {seed};
        blob file = seed_of(_i, seed % FILES);
        for (uint64_t i = 0; i <= seed % 3; i++)
            change_field(&rng, file);
        if (_i == TEXSURF_FILE_PNG)
            mend_checksums(file.data, file.size);
        const char *fault = probe((texsurf_file_type)_i, file.data, file.size);
        ck_assert_msg(!fault, "seed %d: %s", (int)seed, fault);
        free(file.data);
    }
}
END_TEST

/* Numbers come in text, and in this NPZ archive of one byte. */
START_TEST(changed_numbers_are_refused_or_read)
{
    static const char *const texts[] = {
        "Title\r\nname;y;x\r\n\"a\nb\";1,5;2\r\nc;-3;4e1 # d\r\n",
        "array([[1., np.float64(2)],\n[3, 4]], dtype=float32)",
    };
    static const char archive[] =
        "PK\3\4\24\0\0\0\10\0\0\0\41\0\13PxdC\0\0\0\201\0\0\0\5\0\0\0a\56npy\233\354\27\352\33"
        "\20\311\310P\306P\255\236\222Z\234\134\244n\245\240nSj\250\256\243\240\236\226\137TR"
        "\224\230\27\237\137\224\222\12\22wK\314\51N\5\212\27g\44\26\244\2\371\32\206\72\232"
        "\265\12\24\1\56v\0PK\1\2\24\3\24\0\0\0\10\0\0\0\41\0\13PxdC\0\0\0\201\0\0\0\5\0\0\0\0"
        "\0\0\0\0\0\0\0\200\1\0\0\0\0a\56npyPK\5\6\0\0\0\0\1\0\1\0\63\0\0\0f\0\0\0\0\0";
    static const char letters[] = "\"#,;()[] \t\n=.0x\xFF";
    for (uint64_t seed = 0; seed < FILES * CHANGES; seed++) {
        rng rng = {seed};
        blob file = {0};
        append(&file, _i < 2 ? texts[_i] : archive,
               _i < 2 ? strlen(texts[_i]) : sizeof archive - 1);
        for (uint64_t i = 0; i < seed % 5; i++)
            file.data[random_u64(&rng) % file.size] =
                (unsigned char)letters[random_u64(&rng) % sizeof letters];
        texsurf_tensor tensor;
        if (texsurf_file_load_tensor_memory(file.data, file.size,
                                            TEXSURF_TENSOR_TEXT | TEXSURF_TENSOR_XYZ, NULL, &tensor,
                                            sizeof tensor, &err) == TEXSURF_OK)
            texsurf_file_free(tensor.data);
        else
            ck_assert_msg(seed % 5 != 0 && err.rule && !strchr(err.message, '\n'), "seed %d: %s",
                          (int)seed, err.message);
        free(file.data);
    }
}
END_TEST

/* Found by fuzzing: 44 bytes had libpng fill 2 GiB. */
START_TEST(a_png_chunk_longer_than_the_file_is_refused_at_once)
{
    enum {
        AFTER_IHDR = 33
    };
    blob file = seed_of(TEXSURF_FILE_PNG, 0);
    file.size = AFTER_IHDR;
    append(&file, "\x7F\xFF\xFF\xF0tEXtabc", 11);
    ASSERT_RULE(load_blob(file, NULL, NULL), FILE_TRUNCATED);
    ASSERT_SAYS("short of a chunk (2147483632 bytes from byte 41)");
}
END_TEST

SUITE("damage")
{
    add_scratch_fixture(tests);
    tcase_add_loop_test(tests, a_file_cut_anywhere_is_refused, 1, TEXSURF_FILE_RAW);
    tcase_add_loop_test(tests, changed_numbers_are_refused_or_read, 0, 3);
    tcase_add_test(tests, a_png_chunk_longer_than_the_file_is_refused_at_once);
    add_test_of_written_types(tests, a_changed_file_is_refused_or_read, TEXSURF_FILE_PNG);
}
