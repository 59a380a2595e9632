/* Files in memory and in a scratch folder, for the suites of the file library. */
#ifndef TESTS_FILES_COMMON_H
#define TESTS_FILES_COMMON_H

#include <texsurf/file.h>

#include "support/notes.h"
#include "support/texels.h"

enum {
    PNG_END_BYTES = 12 /* Its last chunk, without which it still loads. */
};

typedef struct blob {
    unsigned char *data; /* From malloc. */
    size_t size;
} blob;

/* What the calls below have noted. A save forgets all earlier notes. */
extern texsurf_report *notes;

#define ASSERT_NOTED(text) ck_assert_msg(has_note(notes, text), "no note says \"%s\"", text)

/* Give each test an empty `notes`, and an empty folder as its working one. */
void add_scratch_fixture(TCase *tests);

/* Their options' `report` is set for you. */
blob saved_with(const texsurf_image *image, texsurf_save_options *options);
blob saved(const texsurf_image *image, texsurf_file_type type);

/* Load a file, which is freed, as desc says. desc may be NULL, and so may out. */
texsurf_status load_blob(blob file, const texsurf_array_desc *desc, texsurf_image **out);
texsurf_image *loaded(blob file, const texsurf_array_desc *desc);

/* Little-endian fields, at the offsets that the specifications give. */
uint64_t get_field(blob file, size_t offset, size_t size);
void set_field(blob file, size_t offset, size_t size, uint64_t value);
#define get32(file, offset) ((uint32_t)get_field(file, offset, 4))
#define set32(file, offset, value) set_field(file, offset, 4, value)

/* Append size bytes of data, or of zeros if it is NULL. */
void append(blob *file, const void *data, size_t size);

blob read_file(const char *path);
void write_file(const char *path, blob file); /* Frees it. */

/* Random bits in every level, NaNs and all. */
texsurf_image *noise(rng *rng, const texsurf_array_desc *desc);

void set_text(texsurf_image *image, const char *key, const char *text);
const char *text_of(const texsurf_image *image, const char *key); /* "" if it has none. */

/* The same descriptor and the same bytes. The copy is released. */
void assert_copy(texsurf_image *copy, const texsurf_image *original);

/* The format by its name, and all the bytes. The image is released. */
void assert_holds(texsurf_image *image, const char *format, const void *texels, size_t size);

/* Run a test for each type from `first` on that this build writes, with the type as its _i. */
void add_test_of_written_types(TCase *tests, const TTest *test, texsurf_file_type first);

#endif
