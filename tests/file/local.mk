# Tests of libtexsurf-file.

file_test_support = tests/file/common.c tests/file/common.h
file_manifest = tests/file/manifest.c tests/file/manifest.h
FILE_TEST_LIBS = tests/libsupport.la libtexsurf-file.la libtexsurf.la $(FILE_DEPS_LIBS) \
	$(FILE_TYPES_LDFLAGS) $(CHECK_LIBS) -lm

if BUILD_FILE
check_PROGRAMS += tests/file/test-files tests/file/test-public
TESTS += tests/file/test-files tests/file/test-public
endif

tests_file_test_files_LDADD = $(FILE_TEST_LIBS)
tests_file_test_files_SOURCES = \
	$(file_test_support) \
	tests/file/damage.c \
	tests/file/io/input.c \
	tests/file/io/mapped.c \
	tests/file/io/output.c \
	tests/file/part.c \
	tests/file/round_trip.c \
	tests/file/stack.c \
	tests/file/types/codes.h \
	tests/file/types/dds.c \
	tests/file/types/ktx2.c \
	tests/file/types/npy.c \
	tests/file/types/optional.c \
	tests/fuzz/probe.c \
	tests/fuzz/probe.h \
	tests/support/main.c

tests_file_test_public_LDADD = $(FILE_TEST_LIBS)
tests_file_test_public_SOURCES = $(file_test_support) $(file_manifest) tests/file/public.c \
	tests/support/main.c

EXTRA_PROGRAMS += tests/file/measure
tests_file_measure_LDADD = libtexsurf-file.la libtexsurf.la
CLEANFILES += tests/file/measure$(EXEEXT)

optional_type_tests = \
	tests/file/types/exr.py \
	tests/file/types/hdr.py \
	tests/file/types/jpeg.py \
	tests/file/types/nifti.py \
	tests/file/types/tiff.py
EXTRA_DIST += $(optional_type_tests) tests/file/types/optional.py

if BUILD_COMMAND
TESTS += tests/file/types/peers.py $(optional_type_tests)
endif

if BUILD_FILE
check_PROGRAMS += tests/file/gpu-files
TESTS += tests/file/gpu-files
endif
tests_file_gpu_files_LDADD = $(FILE_TEST_LIBS)
tests_file_gpu_files_SOURCES = $(file_test_support) $(file_manifest) tests/file/on_gpu.c \
	tests/support/gpu_main.c

EXTRA_DIST += \
	tests/file/types/peers.py
