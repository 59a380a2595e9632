if BUILD_FILE
pkginclude_HEADERS += lib/include/texsurf/file.h
lib_LTLIBRARIES += libtexsurf-file.la
endif
libtexsurf_file_la_LIBADD = libtexsurf-errors.la libtexsurf.la $(FILE_DEPS_LIBS)
libtexsurf_file_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,--version-script=$(srcdir)/lib/libtexsurf-file.sym
EXTRA_libtexsurf_file_la_DEPENDENCIES = lib/libtexsurf-file.sym
EXTRA_DIST += lib/libtexsurf-file.sym
libtexsurf_file_la_SOURCES = \
	lib/file/bytes.c \
	lib/file/bytes.h \
	lib/file/compression.c \
	lib/file/compression.h \
	lib/file/dds.h \
	lib/file/dds_legacy.c \
	lib/file/dds_read.c \
	lib/file/dds_write.c \
	lib/file/describe.h \
	lib/file/escape.c \
	lib/file/foreign.c \
	lib/file/foreign.def \
	lib/file/foreign.h \
	lib/file/input.c \
	lib/file/input.h \
	lib/file/job.c \
	lib/file/job.h \
	lib/file/ktx2.h \
	lib/file/ktx2_dfd.c \
	lib/file/ktx2_read.c \
	lib/file/ktx2_write.c \
	lib/file/load.c \
	lib/file/names.c \
	lib/file/npy.h \
	lib/file/npy_header.c \
	lib/file/npy_numbers.c \
	lib/file/npy_read.c \
	lib/file/npy_write.c \
	lib/file/output.c \
	lib/file/output.h \
	lib/file/packing.c \
	lib/file/packing.h \
	lib/file/png_call.c \
	lib/file/png_call.h \
	lib/file/png_read.c \
	lib/file/png_write.c \
	lib/file/raw.c \
	lib/file/reader.c \
	lib/file/reader.h \
	lib/file/rename.c \
	lib/file/rename.h \
	lib/file/save.c \
	lib/file/stack.c \
	lib/file/tensor.c \
	lib/file/writer.c \
	lib/file/writer.h

file_test_support = tests/convert/notes.h tests/files/common.c tests/files/common.h \
	tests/host/texels.c tests/host/texels.h
file_manifest = tests/files/manifest.c tests/files/manifest.h
FILE_TEST_LIBS = tests/libsupport.la libtexsurf-file.la libtexsurf.la $(FILE_DEPS_LIBS) \
	$(CHECK_LIBS) -lm

if BUILD_FILE
check_PROGRAMS += tests/files/test-files tests/files/test-public tests/gpu/test-files
TESTS += tests/files/test-files tests/files/test-public tests/gpu/test-files
endif

tests_files_test_files_LDADD = $(FILE_TEST_LIBS)
tests_files_test_files_SOURCES = \
	$(file_test_support) \
	tests/files/codes.h \
	tests/files/damage.c \
	tests/files/dds.c \
	tests/files/input.c \
	tests/files/ktx2.c \
	tests/files/npy.c \
	tests/files/output.c \
	tests/files/round_trip.c \
	tests/files/stack.c \
	tests/fuzz/probe.c \
	tests/fuzz/probe.h \
	tests/support/main.c

tests_files_test_public_LDADD = $(FILE_TEST_LIBS)
tests_files_test_public_SOURCES = $(file_test_support) $(file_manifest) tests/files/public.c \
	tests/support/main.c

tests_gpu_test_files_LDADD = $(FILE_TEST_LIBS)
tests_gpu_test_files_SOURCES = $(file_test_support) $(file_manifest) tests/gpu/files.c \
	tests/support/gpu_main.c

EXTRA_PROGRAMS += tests/files/measure
tests_files_measure_LDADD = libtexsurf-file.la libtexsurf.la
CLEANFILES += tests/files/measure$(EXEEXT)

if BUILD_COMMAND
TESTS += tests/files/peers.py
endif
EXTRA_DIST += docs/files.md tests/files/peers.py tests/fuzz/target.c

# Fuzzers, which need clang whatever CC is, and so have objects of their own under fuzz/.
FUZZ_CC = clang
FUZZ_SECONDS = 60
FUZZ_TYPES = png npy ktx2 dds raw
FUZZ_COMPILE = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(FUZZ_CC) $(DEFS) $(AM_CPPFLAGS) $(AM_CFLAGS) \
	-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZED_FILES = tests/fuzz/probe.c $(libtexsurf_file_la_SOURCES) $(libtexsurf_errors_la_SOURCES) \
	$(filter lib/core/% lib/host/%,$(libtexsurf_internal_la_SOURCES))
FUZZ_OBJECTS = $(patsubst %.c,fuzz/%.fuzz-o,$(filter %.c,$(FUZZED_FILES)))

fuzz/%.fuzz-o: %.c $(filter-out %.c,$(FUZZED_FILES))
	$(FUZZ_COMPILE) -c -o $@ $<

fuzz/objects.a: $(FUZZ_OBJECTS)
	$(AM_V_AR)rm -f $@ && $(AR) qc $@ $^

$(FUZZ_TYPES:%=fuzz/%): fuzz/%: tests/fuzz/target.c fuzz/objects.a
	$(FUZZ_COMPILE) -fsanitize=fuzzer -DFUZZ_TYPE='"$*"' -o $@ $^ $(FILE_DEPS_LIBS) -lm

.PHONY: fuzz $(FUZZ_TYPES:%=fuzz-%)
fuzz: $(FUZZ_TYPES:%=fuzz-%)
$(FUZZ_TYPES:%=fuzz-%): fuzz-%: fuzz/%
	$(MKDIR_P) $<-corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -malloc_limit_mb=256 -timeout=20 \
		-verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=$<- $<-corpus $(wildcard $(TEXSURF_TEST_FILES:%=%/$*))

mostlyclean-local:
	rm -rf fuzz
