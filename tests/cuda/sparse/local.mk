# Sparse and deferred arrays: with no driver, on the driver double, and on a GPU.

sparse_support = tests/cuda/sparse/tiled.c tests/cuda/sparse/tiled.h
sparse_cases = $(sparse_support) tests/cuda/sparse/contents.c

tests_core_test_core_SOURCES += $(sparse_support) tests/core/check/tiling.c
tests_host_test_twin_SOURCES += $(sparse_support) tests/host/sampler/holes.c
tests_cuda_double_sent_SOURCES += $(sparse_support) tests/cuda/guest/host.c \
	tests/cuda/sparse/sent_double.c

check_PROGRAMS += tests/cuda/gpu-sparse tests/cuda/double-sparse
TESTS += tests/cuda/gpu-sparse tests/cuda/double-sparse
tests_cuda_gpu_sparse_LDADD = $(TEST_LIBS)
tests_cuda_gpu_sparse_SOURCES = $(sparse_cases) \
	tests/cuda/sparse/agreement.c \
	tests/cuda/sparse/beside.c \
	tests/cuda/sparse/kernels.c \
	tests/support/gpu_main.c
tests_cuda_double_sparse_LDADD = $(TEST_LIBS) $(DOUBLE)
tests_cuda_double_sparse_LDFLAGS = $(double_ldflags)
tests_cuda_double_sparse_SOURCES = $(sparse_cases) tests/cuda/sparse/main_double.c
