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
	tests/double/gate.c \
	tests/double/memory.c \
	tests/double/module.c \
	tests/double/stream.c \
	tests/double/texture.c

# An RPATH, unlike a RUNPATH, wins over a real driver in LD_LIBRARY_PATH.
double_ldflags = -Wl,--disable-new-dtags -Wl,-rpath,'$$ORIGIN/../double'

check_PROGRAMS += tests/faults/test-faults
TESTS += tests/faults/test-faults
tests_faults_test_faults_LDADD = $(TEST_LIBS) $(DOUBLE)
tests_faults_test_faults_LDFLAGS = $(double_ldflags) \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free \
	-Wl,--wrap=vasprintf,--wrap=__vasprintf_chk,--wrap=dlopen
tests_faults_test_faults_SOURCES = \
	tests/faults/audit.h \
	tests/faults/causes.c \
	tests/faults/heap.c \
	tests/faults/heap.h \
	tests/faults/lifetimes.c \
	tests/faults/paths.c \
	tests/faults/paths.h \
	tests/faults/pointers.c \
	tests/faults/sweep.c \
	tests/support/main.c

workload = tests/faults/workload.c tests/faults/workload.h
ledger = tests/gpu/faults/ledger.c tests/gpu/faults/ledger.h

check_PROGRAMS += tests/faults/test-threads
TESTS += tests/faults/test-threads
THREAD_TESTS += tests/faults/test-threads
tests_faults_test_threads_LDADD = $(TEST_LIBS) $(DOUBLE)
tests_faults_test_threads_LDFLAGS = $(double_ldflags)
tests_faults_test_threads_SOURCES = $(workload) tests/faults/threads.c tests/support/main.c

check_PROGRAMS += tests/gpu/test-lifetimes
TESTS += tests/gpu/test-lifetimes
tests_gpu_test_lifetimes_LDADD = $(TEST_LIBS)
tests_gpu_test_lifetimes_SOURCES = \
	$(ledger) \
	tests/gpu/faults/lifetimes.c \
	tests/gpu/faults/pointers.c \
	tests/support/gpu_main.c

check_PROGRAMS += tests/gpu/test-stress
TESTS += tests/gpu/test-stress
tests_gpu_test_stress_LDADD = $(TEST_LIBS)
tests_gpu_test_stress_SOURCES = $(workload) $(ledger) tests/gpu/faults/stress.c \
	tests/gpu/faults/forking_main.c

check_PROGRAMS += tests/gpu/test-faults
TESTS += tests/gpu/test-faults
tests_gpu_test_faults_CPPFLAGS = $(AM_CPPFLAGS) -DCUDA_ROOT='"$(CUDA_ROOT)"'
tests_gpu_test_faults_LDADD = $(TEST_LIBS)
tests_gpu_test_faults_SOURCES = tests/gpu/faults/causes.c tests/gpu/faults/forking_main.c

# The same test of dlopen and dlclose, on the double and on a GPU.
if SHARED_LIBRARIES
check_PROGRAMS += tests/faults/test-loading tests/gpu/test-loading
TESTS += tests/faults/test-loading tests/gpu/test-loading
endif
tests_faults_test_loading_LDADD = $(TEST_LIBS)
tests_faults_test_loading_CPPFLAGS = $(AM_CPPFLAGS) -DLOAD_DOUBLE
tests_faults_test_loading_SOURCES = tests/faults/loading.c tests/support/main.c
EXTRA_tests_faults_test_loading_DEPENDENCIES = libtexsurf.la $(DOUBLE)
tests_gpu_test_loading_LDADD = $(TEST_LIBS)
tests_gpu_test_loading_SOURCES = tests/faults/loading.c tests/gpu/faults/forking_main.c
EXTRA_tests_gpu_test_loading_DEPENDENCIES = libtexsurf.la
