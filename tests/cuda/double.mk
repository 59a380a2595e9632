# Tests of faults, lifetimes and threads: on the driver double, and on a GPU.

# The driver double. It is a program to Automake, so that it is built without shared libraries too,
# and it is never installed.
DOUBLE = tests/double/libcuda.so.1$(EXEEXT)
EXTRA_PROGRAMS += tests/double/libcuda.so.1
CLEANFILES += $(DOUBLE)
tests_double_libcuda_so_1_CFLAGS = $(AM_CFLAGS) -fPIC
tests_double_libcuda_so_1_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -shared \
	-Wl,-soname,libcuda.so.1 -o $@
tests_double_libcuda_so_1_SOURCES = \
	tests/double/array.c \
	tests/double/books.c \
	tests/double/books.h \
	tests/double/context.c \
	tests/double/copy.c \
	tests/double/device.c \
	tests/double/double.h \
	tests/double/external.c \
	tests/double/gate.c \
	tests/double/graph.c \
	tests/double/linker.c \
	tests/double/memory.c \
	tests/double/module.c \
	tests/double/stream.c \
	tests/double/texture.c \
	tests/double/tiled.c

# An RPATH, unlike a RUNPATH, wins over a real driver in LD_LIBRARY_PATH.
double_ldflags = -Wl,--disable-new-dtags -Wl,-rpath,'$$ORIGIN/../double'

check_PROGRAMS += tests/cuda/double-faults
TESTS += tests/cuda/double-faults
tests_cuda_double_faults_LDADD = $(TEST_LIBS) $(DOUBLE)
tests_cuda_double_faults_LDFLAGS = $(double_ldflags) \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free \
	-Wl,--wrap=vasprintf,--wrap=__vasprintf_chk,--wrap=dlopen
tests_cuda_double_faults_SOURCES = \
	tests/cuda/guest/conveniences_double.c \
	tests/cuda/guest/host.c \
	tests/cuda/guest/host.h \
	tests/cuda/guest/preload_double.c \
	tests/cuda/guest/releases_double.c \
	tests/cuda/guest/temporaries_double.c \
	tests/cuda/module/launches_double.c \
	tests/cuda/module/modules_double.c \
	tests/cuda/runtime/audit.h \
	tests/cuda/runtime/causes_double.c \
	tests/cuda/runtime/heap.c \
	tests/cuda/runtime/heap.h \
	tests/cuda/runtime/lifetimes_double.c \
	tests/cuda/runtime/paths.c \
	tests/cuda/runtime/paths.h \
	tests/cuda/runtime/pointers_double.c \
	tests/cuda/runtime/sweep_double.c \
	tests/cuda/shared/frames_double.c \
	tests/cuda/shared/vulkan_double.c \
	tests/support/main.c

# What the library sends to the driver: descriptors, copies, and the jobs of its kernels.
check_PROGRAMS += tests/cuda/double-sent
TESTS += tests/cuda/double-sent
tests_cuda_double_sent_LDADD = $(TEST_LIBS) $(DOUBLE)
tests_cuda_double_sent_LDFLAGS = $(double_ldflags)
tests_cuda_double_sent_SOURCES = \
	$(blend_cases) \
	tests/cuda/copy/driver_copies_double.c \
	tests/cuda/copy/jobs_double.c \
	tests/cuda/copy/lanes_double.c \
	tests/cuda/copy/lesser_devices_double.c \
	tests/cuda/ops/blend_double.c \
	tests/cuda/ops/mips_double.c \
	tests/cuda/ops/prefilter_double.c \
	tests/cuda/ops/resample_double.c \
	tests/cuda/ops/resample_sent.h \
	tests/cuda/ops/resample_tiles_double.c \
	tests/cuda/ops/sample_double.c \
	tests/cuda/resource/aliased_double.c \
	tests/cuda/resource/descriptors_double.c \
	tests/cuda/runtime/pieces_double.c \
	tests/cuda/runtime/prune.c \
	tests/cuda/sent.c \
	tests/cuda/sent.h \
	tests/support/main.c

workload = tests/cuda/runtime/workload.c tests/cuda/runtime/workload.h
ledger = tests/cuda/runtime/ledger.c tests/cuda/runtime/ledger.h

check_PROGRAMS += tests/cuda/double-threads
TESTS += tests/cuda/double-threads
THREAD_TESTS += tests/cuda/double-threads
tests_cuda_double_threads_LDADD = $(TEST_LIBS) $(DOUBLE)
tests_cuda_double_threads_LDFLAGS = $(double_ldflags)
tests_cuda_double_threads_SOURCES = $(workload) tests/cuda/runtime/threads_double.c tests/support/main.c

check_PROGRAMS += tests/cuda/gpu-lifetimes
TESTS += tests/cuda/gpu-lifetimes
tests_cuda_gpu_lifetimes_LDADD = $(TEST_LIBS)
tests_cuda_gpu_lifetimes_SOURCES = \
	$(ledger) \
	tests/cuda/guest/beside.c \
	tests/cuda/runtime/lifetimes.c \
	tests/cuda/runtime/pointers.c \
	tests/support/gpu_main.c

check_PROGRAMS += tests/cuda/gpu-stress
TESTS += tests/cuda/gpu-stress
tests_cuda_gpu_stress_LDADD = $(TEST_LIBS)
tests_cuda_gpu_stress_SOURCES = $(workload) $(ledger) tests/cuda/runtime/stress.c \
	tests/support/forking_main.c
# It watches the GPU's free memory, so it runs when the other tests are over.
stress_log = tests/cuda/gpu-stress.log
$(stress_log): | $(filter-out $(stress_log),$(TEST_LOGS))

check_PROGRAMS += tests/cuda/gpu-faults
TESTS += tests/cuda/gpu-faults
tests_cuda_gpu_faults_CPPFLAGS = $(AM_CPPFLAGS) -DCUDA_ROOT='"$(CUDA_ROOT)"'
tests_cuda_gpu_faults_LDADD = $(TEST_LIBS)
tests_cuda_gpu_faults_SOURCES = tests/cuda/runtime/causes.c tests/support/forking_main.c

# The same test of dlopen and dlclose, on the double and on a GPU.
if SHARED_LIBRARIES
check_PROGRAMS += tests/cuda/double-loading tests/cuda/gpu-loading
TESTS += tests/cuda/double-loading tests/cuda/gpu-loading
endif
tests_cuda_double_loading_LDADD = $(TEST_LIBS)
tests_cuda_double_loading_CPPFLAGS = $(AM_CPPFLAGS) -DLOAD_DOUBLE
tests_cuda_double_loading_SOURCES = tests/cuda/runtime/loading.c tests/support/main.c
EXTRA_tests_cuda_double_loading_DEPENDENCIES = libtexsurf.la $(DOUBLE)
tests_cuda_gpu_loading_LDADD = $(TEST_LIBS)
tests_cuda_gpu_loading_SOURCES = tests/cuda/runtime/loading.c tests/support/forking_main.c
EXTRA_tests_cuda_gpu_loading_DEPENDENCIES = libtexsurf.la

# Random operations against a model, on a GPU and on the double.
random_cases = \
	tests/cuda/random/arrays.c \
	tests/cuda/random/memory.c \
	tests/cuda/random/model.c \
	tests/cuda/random/random.h \
	tests/cuda/random/resampling.c \
	tests/cuda/random/run.c \
	tests/cuda/random/transfers.c

check_PROGRAMS += tests/cuda/gpu-random tests/cuda/double-random
TESTS += tests/cuda/gpu-random tests/cuda/double-random
tests_cuda_gpu_random_LDADD = $(TEST_LIBS)
tests_cuda_gpu_random_SOURCES = $(random_cases) tests/cuda/random/main.c
tests_cuda_double_random_LDADD = $(TEST_LIBS) $(DOUBLE)
tests_cuda_double_random_LDFLAGS = $(double_ldflags)
tests_cuda_double_random_SOURCES = $(random_cases) tests/cuda/random/main_double.c

TESTS += tests/cuda/random/ptxas.sh
EXTRA_DIST += tests/cuda/random/ptxas.sh

# Streamed resampling. On the double, the CPU does the kernels' work.
streamed_cases = \
	tests/cuda/streamed/cases.c \
	tests/cuda/streamed/streamed.h \
	tests/host/resample/reference.c

check_PROGRAMS += tests/cuda/gpu-streamed tests/cuda/double-streamed
TESTS += tests/cuda/gpu-streamed tests/cuda/double-streamed
tests_cuda_gpu_streamed_LDADD = $(TEST_LIBS)
tests_cuda_gpu_streamed_LDFLAGS = -Wl,--wrap=txs_cut_bricks
tests_cuda_gpu_streamed_SOURCES = $(streamed_cases) tests/support/gpu_main.c
tests_cuda_double_streamed_LDADD = $(TEST_LIBS) $(DOUBLE)
tests_cuda_double_streamed_LDFLAGS = $(double_ldflags) -Wl,--wrap=txs_cut_bricks \
	-Wl,--wrap=txs_launch_resampling,--wrap=txs_launch_blending,--wrap=txs_launch_prefilter
tests_cuda_double_streamed_SOURCES = \
	$(streamed_cases) \
	tests/cuda/streamed/calls_double.c \
	tests/cuda/streamed/twin.c \
	tests/support/main.c
