# Tests of lib/core.

# Seeded descriptors, which one test puts to the driver and another to a record of its verdicts.
verdict_sources = \
	tests/core/verdicts/draw.h \
	tests/core/verdicts/draw_array.c \
	tests/core/verdicts/draw_copy.c \
	tests/core/verdicts/draw_own.c \
	tests/core/verdicts/draw_texture.c \
	tests/core/verdicts/known.c \
	tests/core/verdicts/known.h \
	tests/core/verdicts/record.c \
	tests/core/verdicts/record.h \
	tests/core/verdicts/tally.c \
	tests/core/verdicts/tally.h \
	tests/core/verdicts/trial.c \
	tests/core/verdicts/trial.h \
	tests/core/verdicts/trial_check.c

check_PROGRAMS += tests/core/test-core
TESTS += tests/core/test-core
tests_core_test_core_LDADD = $(TEST_LIBS)
tests_core_test_core_SOURCES = \
	$(verdict_sources) \
	tests/core/base/abi.c \
	tests/core/base/errors.c \
	tests/core/check/array.c \
	tests/core/check/memory_texture.c \
	tests/core/check/texture.c \
	tests/core/check/video.c \
	tests/core/check/vulkan.c \
	tests/core/dlpack/tensors.c \
	tests/core/geometry/transform.c \
	tests/core/model/formats.c \
	tests/core/model/layout.c \
	tests/core/model/overflow.c \
	tests/core/model/profile.c \
	tests/core/model/region.c \
	tests/core/model/small_desc.h \
	tests/core/model/span.c \
	tests/core/raw/copy_faults.c \
	tests/core/raw/raw.c \
	tests/core/raw/replay.c \
	tests/support/main.c

check_PROGRAMS += tests/core/dlpack/upstream
TESTS += tests/core/dlpack/upstream
tests_core_dlpack_upstream_LDADD = $(TEST_LIBS)

kernel_corpus = tests/core/ptx/corpus.c tests/core/ptx/corpus.h

check_PROGRAMS += tests/core/test-compiled
TESTS += tests/core/test-compiled tests/core/ptx/clang.sh tests/core/ptx/nvcc.sh
tests_core_test_compiled_LDADD = $(TEST_LIBS)
tests_core_test_compiled_SOURCES = \
	$(kernel_corpus) \
	tests/core/ptx/compiler_main.c \
	tests/core/ptx/verdicts.c \
	tests/cuda/module/headers.c \
	tests/cuda/module/programs.c

check_PROGRAMS += tests/core/test-kernels
TESTS += tests/core/test-kernels
tests_core_test_kernels_LDADD = $(TEST_LIBS)
tests_core_test_kernels_SOURCES = \
	$(kernel_corpus) \
	tests/core/binary/binaries.c \
	tests/core/binary/samples.h \
	tests/core/launch/checks.c \
	tests/core/ptx/following.c \
	tests/core/ptx/names.c \
	tests/core/ptx/reader.c \
	tests/fuzz/ptx.c \
	tests/fuzz/ptx.h \
	tests/support/main.c
if BUILD_FILE
tests_core_test_kernels_LDADD += $(FILE_DEPS_LIBS)
tests_core_test_kernels_SOURCES += tests/core/binary/zstd.c
endif

EXTRA_DIST += \
	tests/core/ptx/clang.sh \
	tests/core/binary/samples/concat.fatbin \
	tests/core/binary/samples/kernels.ptx \
	tests/core/binary/samples/lz4.fatbin \
	tests/core/binary/samples/make.sh \
	tests/core/binary/samples/no-ptx.fatbin \
	tests/core/binary/samples/plain.fatbin \
	tests/core/binary/samples/unlinked-ptx.fatbin \
	tests/core/binary/samples/unlinked.fatbin \
	tests/core/binary/samples/unlinked.ptx \
	tests/core/binary/samples/zstd.fatbin \
	tests/core/ptx/compilers.sh \
	tests/core/ptx/corpus/standard.cu \
	tests/core/ptx/corpus/by_hand.ptx \
	tests/core/ptx/corpus/common.cuh \
	tests/core/ptx/corpus/flows.cu \
	tests/core/ptx/corpus/header.cu \
	tests/core/ptx/corpus/intrinsics.cu \
	tests/core/ptx/nvcc.sh \
	tests/core/verdicts/h200.txt
