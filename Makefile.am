ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include $(top_builddir)/config.h -I$(srcdir)/lib/include -Ilib/include \
	-I$(srcdir)/ptx -I$(srcdir)/lib -I$(srcdir)/tools -I$(srcdir)/tests $(CUDA_CPPFLAGS)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -fvisibility=hidden -ffp-contract=off \
	$(FILE_DEPS_CFLAGS) $(FILE_TYPES_CFLAGS) $(JANSSON_CFLAGS) $(CHECK_CFLAGS)
AM_CXXFLAGS = -std=c++17 -Wall -Wextra -Wpedantic $(FILE_TYPES_CFLAGS)

# Libtool would compile each file twice. This way, static libraries take the shared ones' objects.
if SHARED_LIBRARIES
AM_LIBTOOLFLAGS = $(if $(filter %.lo,$@),--tag=disable-static)
endif

# One makefile, in a part for each folder. The parts add to these.
pkginclude_HEADERS =
bin_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
check_PROGRAMS =
check_DATA =
TESTS =
BUILT_SOURCES =
CLEANFILES =
MAINTAINERCLEANFILES =
EXTRA_DIST = CONTRIBUTING.md NEWS README.md
# Test programs that CI also runs under ThreadSanitizer.
THREAD_TESTS =

include lib/local.mk
include lib/python/local.mk
include ptx/local.mk
include tools/local.mk
include tests/local.mk
include tests/core/local.mk
include tests/host/local.mk
include tests/cuda/local.mk
include tests/cuda/double.mk
include tests/cuda/shared/local.mk
include tests/cuda/sparse/local.mk
include tests/file/local.mk
include tests/tools/local.mk
include tests/python/local.mk
include tests/fuzz/local.mk
include tests/interface/local.mk
include tests/compatibility/local.mk
include docs/local.mk

# The tarball must build without NVRTC, and has no folder of fetched packages to find cuda.h in.
AM_DISTCHECK_CONFIGURE_FLAGS = --with-cuda=$(CUDA_ROOT) --without-nvrtc

# What is left out of a build would be missing from its tarball.
dist-hook:
if !BUILD_COMMAND
	@echo 'A tarball needs a build of every part: configure without --disable-file' \
		'and --disable-command.' >&2; exit 1
endif

# What tools/dev/lint asks.
.PHONY: lint-inputs print-cflags print-cxxflags
lint-inputs: $(BUILT_SOURCES) config.h
print-cflags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CUPTI_CPPFLAGS) $(PYTHON_CPPFLAGS) \
		$(filter-out -W%,$(AM_CFLAGS))
print-cxxflags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CXXFLAGS)
