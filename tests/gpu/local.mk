# Tests that need a GPU, and skip without one.

check_PROGRAMS += tests/gpu/test-runtime
TESTS += tests/gpu/test-runtime
tests_gpu_test_runtime_LDADD = $(TEST_LIBS)
tests_gpu_test_runtime_SOURCES = \
	tests/gpu/runtime/copies.c \
	tests/gpu/runtime/fixtures.c \
	tests/gpu/runtime/fixtures.h \
	tests/gpu/runtime/graphs.c \
	tests/gpu/runtime/layouts.c \
	tests/gpu/runtime/layouts.h \
	tests/gpu/runtime/mips.c \
	tests/gpu/runtime/samplers.c \
	tests/gpu/runtime/tensors.c \
	tests/gpu/runtime/textures.c \
	tests/gpu/runtime/units.c \
	tests/gpu/runtime/wrapping.c \
	tests/host/texels.c \
	tests/support/gpu_main.c

check_PROGRAMS += tests/gpu/test-checks
TESTS += tests/gpu/test-checks
tests_gpu_test_checks_LDADD = $(TEST_LIBS)
tests_gpu_test_checks_SOURCES = tests/support/gpu_main.c $(verdict_sources) \
	tests/gpu/checks/ask.h \
	tests/gpu/checks/ask_driver.c \
	tests/gpu/checks/ask_library.c \
	tests/gpu/checks/chains.c \
	tests/gpu/checks/compare.c \
	tests/gpu/checks/layers.c \
	tests/gpu/checks/origins.c

check_PROGRAMS += tests/gpu/test-sampling
TESTS += tests/gpu/test-sampling
tests_gpu_test_sampling_LDADD = $(TEST_LIBS)
tests_gpu_test_sampling_SOURCES = $(known_samples) tests/sampling/on_gpu.c tests/support/gpu_main.c

check_PROGRAMS += tests/gpu/test-blocks
TESTS += tests/gpu/test-blocks
tests_gpu_test_blocks_LDADD = $(TEST_LIBS)
tests_gpu_test_blocks_SOURCES = $(block_corpus) tests/gpu/blocks.c tests/support/gpu_main.c

check_PROGRAMS += tests/gpu/test-resample
TESTS += tests/gpu/test-resample
tests_gpu_test_resample_LDADD = $(TEST_LIBS)
tests_gpu_test_resample_SOURCES = \
	tests/gpu/resample.c \
	tests/gpu/runtime/fixtures.c \
	tests/host/texels.c \
	tests/resample/reference.c \
	tests/support/gpu_main.c

check_PROGRAMS += tests/gpu/test-kernels
TESTS += tests/gpu/test-kernels
tests_gpu_test_kernels_LDADD = $(TEST_LIBS)
tests_gpu_test_kernels_SOURCES = \
	$(kernel_corpus) \
	tests/gpu/kernels/corpus.c \
	tests/gpu/kernels/filters.c \
	tests/gpu/kernels/formats.c \
	tests/gpu/kernels/launches.c \
	tests/gpu/kernels/modules.c \
	tests/gpu/kernels/shapes.c \
	tests/gpu/kernels/subject.c \
	tests/gpu/kernels/subject.h \
	tests/support/gpu_main.c

if BUILD_FILE
check_PROGRAMS += tests/gpu/test-files
TESTS += tests/gpu/test-files
endif
tests_gpu_test_files_LDADD = $(FILE_TEST_LIBS)
tests_gpu_test_files_SOURCES = $(file_test_support) $(file_manifest) tests/gpu/files.c \
	tests/support/gpu_main.c

if BUILD_COMMAND
TESTS += \
	tests/command/gpu.py \
	tests/command/run_gpu.py \
	tests/command/scipy_gpu.py \
	tests/command/trace-gpu.py
endif

# The examples that live inside other runtimes.
check_PROGRAMS += tests/hosts/need-gpu
tests_hosts_need_gpu_LDADD = $(TEST_LIBS)
TESTS += \
	tests/hosts/cudart.sh \
	tests/hosts/cupy.sh \
	tests/hosts/driver.sh \
	tests/hosts/opengl.sh \
	tests/hosts/torch.sh
