# Tests of the CPU twin.

check_PROGRAMS += tests/host/test-host
TESTS += tests/host/test-host
tests_host_test_host_LDADD = $(TEST_LIBS)
tests_host_test_host_SOURCES = \
	tests/host/image/image.c \
	tests/host/image/regions.c \
	tests/host/resample/mips.c \
	tests/support/main.c

known_samples = tests/host/sampler/known.c tests/host/sampler/known.h

check_PROGRAMS += tests/host/test-twin
TESTS += tests/host/test-twin
THREAD_TESTS += tests/host/test-twin
tests_host_test_twin_LDADD = $(TEST_LIBS)
tests_host_test_twin_SOURCES = \
	$(known_samples) \
	tests/host/sampler/on_cpu.c \
	tests/host/sampler/twin.c \
	tests/support/main.c

block_corpus = tests/host/blocks/corpus.c tests/host/blocks/corpus.h

check_PROGRAMS += tests/host/test-convert
TESTS += tests/host/test-convert
tests_host_test_convert_LDADD = $(TEST_LIBS)
tests_host_test_convert_SOURCES = \
	$(block_corpus) \
	tests/host/blocks/blocks.c \
	tests/host/convert/sheets.c \
	tests/host/convert/values.c \
	tests/support/main.c

check_PROGRAMS += tests/host/test-resample
TESTS += tests/host/test-resample
THREAD_TESTS += tests/host/test-resample
tests_host_test_resample_LDADD = $(TEST_LIBS)
tests_host_test_resample_SOURCES = \
	tests/host/resample/filters.c \
	tests/host/resample/layers.c \
	tests/host/resample/meanings.c \
	tests/host/resample/reference.c \
	tests/host/resample/reference.h \
	tests/host/resample/refusals.c \
	tests/host/resample/spheres.c \
	tests/host/resample/windows.c \
	tests/support/main.c

EXTRA_DIST += \
	tests/host/sampler/anisotropy-off.json \
	tests/host/sampler/h100.json \
	tests/host/sampler/h200-anisotropy-volume.json \
	tests/host/sampler/h200-anisotropy.json \
	tests/host/sampler/h200-gradients-more.json \
	tests/host/sampler/h200-gradients.json \
	tests/host/sampler/h200-integer-linear.json \
	tests/host/sampler/one-bit-off.json
