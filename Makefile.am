ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include $(top_builddir)/config.h -I$(srcdir)/lib/include -I$(srcdir)/ptx \
	-I$(srcdir)/lib -I$(srcdir)/tests $(CUDA_CPPFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -fvisibility=hidden -ffp-contract=off \
	$(FILE_DEPS_CFLAGS) $(JANSSON_CFLAGS) $(CHECK_CFLAGS)

pkginclude_HEADERS =
lib_LTLIBRARIES = libtexsurf.la
noinst_LTLIBRARIES = libtexsurf-internal.la libtexsurf-errors.la
bin_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES = tests/libsupport.la
TESTS =
# Test programs that CI also runs under ThreadSanitizer.
THREAD_TESTS =
BUILT_SOURCES =
CLEANFILES =
MAINTAINERCLEANFILES =
EXTRA_DIST = lib/libtexsurf.sym

# Both libraries have a hidden copy of these.
libtexsurf_errors_la_SOURCES = lib/core/abi.c lib/core/abi.h lib/core/fail.c lib/core/fail.h

# Tests link this one, to reach what the installed library hides.
libtexsurf_internal_la_SOURCES =
nodist_libtexsurf_internal_la_SOURCES =
libtexsurf_internal_la_LIBADD = libtexsurf-errors.la

libtexsurf_la_SOURCES =
libtexsurf_la_LIBADD = libtexsurf-internal.la
libtexsurf_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,--version-script=$(srcdir)/lib/libtexsurf.sym
EXTRA_libtexsurf_la_DEPENDENCIES = lib/libtexsurf.sym

TEST_LIBS = tests/libsupport.la libtexsurf-internal.la $(CHECK_LIBS) -lm

include mk/base.mk
include mk/checks.mk
include mk/blocks.mk
include mk/files.mk
include mk/command.mk
include mk/kernels.mk
include mk/twin.mk
include mk/build.mk
include mk/faults.mk
include mk/bench.mk
include mk/resample.mk
include mk/embed.mk
