pkginclude_HEADERS += lib/include/texsurf/convert.h

libtexsurf_internal_la_SOURCES += \
	lib/host/bc6h.c \
	lib/host/bc7.c \
	lib/host/block.c \
	lib/host/block.h \
	lib/host/block_bits.h \
	lib/host/bptc.c \
	lib/host/bptc.h \
	lib/host/channel.c \
	lib/host/channel.h \
	lib/host/convert.c \
	lib/host/runs.c \
	lib/host/runs.h \
	lib/host/s3tc.c \
	lib/host/s3tc.h \
	lib/host/sheet.c \
	lib/host/sheet_layout.c \
	lib/host/sheet_layout.h \
	lib/host/sheet_shading.c \
	lib/host/sheet_shading.h

block_corpus = tests/convert/corpus.c tests/convert/corpus.h tests/host/texels.c \
	tests/host/texels.h

check_PROGRAMS += tests/convert/test-convert
TESTS += tests/convert/test-convert
tests_convert_test_convert_LDADD = $(TEST_LIBS)
tests_convert_test_convert_SOURCES = \
	$(block_corpus) \
	tests/convert/blocks.c \
	tests/convert/notes.h \
	tests/convert/sheets.c \
	tests/convert/values.c \
	tests/support/main.c

check_PROGRAMS += tests/gpu/test-blocks
TESTS += tests/gpu/test-blocks
tests_gpu_test_blocks_LDADD = $(TEST_LIBS)
tests_gpu_test_blocks_SOURCES = $(block_corpus) tests/gpu/blocks.c tests/support/gpu_main.c

EXTRA_DIST += docs/converting.md
