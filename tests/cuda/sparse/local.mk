# Sparse and deferred arrays: on a GPU, and on the driver double.

sparse_cases = tests/cuda/sparse/contents.c tests/cuda/sparse/tiled.c tests/cuda/sparse/tiled.h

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
