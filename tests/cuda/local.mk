# Tests that need a GPU, and skip without one.

check_PROGRAMS += tests/cuda/gpu-runtime
TESTS += tests/cuda/gpu-runtime
tests_cuda_gpu_runtime_LDADD = $(TEST_LIBS)
tests_cuda_gpu_runtime_SOURCES = \
	tests/cuda/copy/copies.c \
	tests/cuda/copy/driver_faults.c \
	tests/cuda/copy/layouts.c \
	tests/cuda/copy/layouts.h \
	tests/cuda/copy/mistakes.c \
	tests/cuda/copy/shuffles.c \
	tests/cuda/copy/tensors.c \
	tests/cuda/fixtures.c \
	tests/cuda/fixtures.h \
	tests/cuda/ops/mips.c \
	tests/cuda/resource/aliased.c \
	tests/cuda/resource/samplers.c \
	tests/cuda/resource/textures.c \
	tests/cuda/resource/wrapping.c \
	tests/cuda/runtime/graphs.c \
	tests/support/gpu_main.c

check_PROGRAMS += tests/cuda/gpu-checks
TESTS += tests/cuda/gpu-checks
tests_cuda_gpu_checks_LDADD = $(TEST_LIBS)
tests_cuda_gpu_checks_SOURCES = tests/support/gpu_main.c $(verdict_sources) \
	tests/cuda/checks/ask.h \
	tests/cuda/checks/ask_driver.c \
	tests/cuda/checks/ask_library.c \
	tests/cuda/checks/chains.c \
	tests/cuda/checks/compare.c \
	tests/cuda/checks/layers.c \
	tests/cuda/checks/copies.c

check_PROGRAMS += tests/cuda/gpu-sampling
TESTS += tests/cuda/gpu-sampling
tests_cuda_gpu_sampling_LDADD = $(TEST_LIBS)
tests_cuda_gpu_sampling_SOURCES = $(known_samples) tests/cuda/ops/sample.c tests/support/gpu_main.c

check_PROGRAMS += tests/cuda/gpu-blocks
TESTS += tests/cuda/gpu-blocks
tests_cuda_gpu_blocks_LDADD = $(TEST_LIBS)
tests_cuda_gpu_blocks_SOURCES = $(block_corpus) tests/cuda/ops/blocks.c tests/support/gpu_main.c

check_PROGRAMS += tests/cuda/gpu-resample
TESTS += tests/cuda/gpu-resample
tests_cuda_gpu_resample_LDADD = $(TEST_LIBS)
tests_cuda_gpu_resample_SOURCES = \
	tests/cuda/fixtures.c \
	tests/cuda/ops/resample.c \
	tests/cuda/ops/resample_sources.c \
	tests/host/resample/reference.c \
	tests/support/gpu_main.c

blend_cases = tests/cuda/ops/blend_cases.c tests/cuda/ops/blend_cases.h tests/host/resample/reference.c

check_PROGRAMS += tests/cuda/gpu-blend
TESTS += tests/cuda/gpu-blend
tests_cuda_gpu_blend_LDADD = $(TEST_LIBS)
tests_cuda_gpu_blend_SOURCES = $(blend_cases) \
	tests/cuda/fixtures.c tests/cuda/ops/blend.c tests/support/gpu_main.c

check_PROGRAMS += tests/cuda/gpu-kernels
TESTS += tests/cuda/gpu-kernels tests/cuda/module/clang.sh tests/cuda/module/nvcc.sh
EXTRA_DIST += tests/cuda/module/clang.sh tests/cuda/module/nvcc.sh
tests_cuda_gpu_kernels_LDADD = $(TEST_LIBS)
tests_cuda_gpu_kernels_SOURCES = \
	$(kernel_corpus) \
	tests/cuda/module/corpus.c \
	tests/cuda/module/filters.c \
	tests/cuda/module/formats.c \
	tests/cuda/module/grids.c \
	tests/cuda/module/launches.c \
	tests/cuda/module/linking.c \
	tests/cuda/module/modules.c \
	tests/cuda/module/shapes.c \
	tests/cuda/module/subject.c \
	tests/cuda/module/subject.h \
	tests/support/gpu_main.c
