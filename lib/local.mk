# libtexsurf and libtexsurf-file.

pkginclude_HEADERS += \
	lib/include/texsurf/api.h \
	lib/include/texsurf/array.h \
	lib/include/texsurf/buffer.h \
	lib/include/texsurf/check.h \
	lib/include/texsurf/check_raw.h \
	lib/include/texsurf/context.h \
	lib/include/texsurf/convert.h \
	lib/include/texsurf/device.h \
	lib/include/texsurf/dlpack.h \
	lib/include/texsurf/error.h \
	lib/include/texsurf/event.h \
	lib/include/texsurf/format.h \
	lib/include/texsurf/geometry.h \
	lib/include/texsurf/image.h \
	lib/include/texsurf/kernel.h \
	lib/include/texsurf/launch.h \
	lib/include/texsurf/layout.h \
	lib/include/texsurf/memory.h \
	lib/include/texsurf/module.h \
	lib/include/texsurf/profile.h \
	lib/include/texsurf/program.h \
	lib/include/texsurf/ptx.h \
	lib/include/texsurf/report.h \
	lib/include/texsurf/resample.h \
	lib/include/texsurf/rules.def \
	lib/include/texsurf/sampler.h \
	lib/include/texsurf/signature.h \
	lib/include/texsurf/sparse.h \
	lib/include/texsurf/stream.h \
	lib/include/texsurf/streamed.h \
	lib/include/texsurf/surface.h \
	lib/include/texsurf/texsurf.h \
	lib/include/texsurf/texture.h \
	lib/include/texsurf/tiling.h \
	lib/include/texsurf/version.h \
	lib/include/texsurf/video.h \
	lib/include/texsurf/vulkan.h

pkginclude_HEADERS += lib/include/texsurf/texsurf.hpp
nodist_pkginclude_HEADERS = lib/include/texsurf/types.hpp
BUILT_SOURCES += $(nodist_pkginclude_HEADERS)
CLEANFILES += $(nodist_pkginclude_HEADERS)
EXTRA_DIST += tools/dev/cxx-types.awk
lib/include/texsurf/types.hpp: tools/dev/cxx-types.awk $(filter %.h,$(pkginclude_HEADERS))
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -f $^ >$@.tmp && mv $@.tmp $@

FOR_HOST_AND_DEVICE = lib/include/texsurf/texel.h lib/include/texsurf/tile_finder.h
pkginclude_HEADERS += lib/include/texsurf/device.cuh $(FOR_HOST_AND_DEVICE)
deviceincludedir = $(pkgincludedir)/device
deviceinclude_HEADERS = \
	lib/include/texsurf/device/filter.cuh \
	lib/include/texsurf/device/format.cuh \
	lib/include/texsurf/device/raw_fetch.cuh \
	lib/include/texsurf/device/raw_sparse.cuh \
	lib/include/texsurf/device/raw_surface.cuh \
	lib/include/texsurf/device/raw_types.cuh \
	lib/include/texsurf/device/surface.cuh \
	lib/include/texsurf/device/texture.cuh \
	lib/include/texsurf/device/value.cuh \
	lib/include/texsurf/device/video.cuh
DEVICE_INCLUDES = lib/include/texsurf/device.cuh $(FOR_HOST_AND_DEVICE) $(deviceinclude_HEADERS)

lib_LTLIBRARIES = libtexsurf.la
noinst_LTLIBRARIES = libtexsurf-internal.la libtexsurf-common.la
pkgconfig_DATA = lib/texsurf.pc
if STATIC_LIBRARIES
pkgconfig_DATA += lib/texsurf-static.pc
endif
EXTRA_DIST += lib/libtexsurf.sym lib/libtexsurf-file.sym

# Libtool's current:revision:age. A release that adds to the interface raises the first and the last,
# which keeps the soname.
LIBRARY_VERSION = 1:0:1

libtexsurf_la_SOURCES =
libtexsurf_la_LIBADD = libtexsurf-internal.la
libtexsurf_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -no-undefined \
	-Wl,--version-script=$(srcdir)/lib/libtexsurf.sym
EXTRA_libtexsurf_la_DEPENDENCIES = lib/libtexsurf.sym

# Both libraries have a hidden copy of these.
libtexsurf_common_la_SOURCES = \
	lib/core/base/abi.c \
	lib/core/base/abi.h \
	lib/core/base/decimal.c \
	lib/core/base/decimal.h \
	lib/core/base/fail.c \
	lib/core/base/fail.h \
	lib/core/base/items.c \
	lib/core/base/items.h \
	lib/core/model/format_table.c \
	lib/core/model/formats.def

# Tests link this one, to reach what the installed library hides.
libtexsurf_internal_la_LIBADD = libtexsurf-common.la
libtexsurf_internal_la_SOURCES =

if BUILD_FILE
pkginclude_HEADERS += lib/include/texsurf/file.h
lib_LTLIBRARIES += libtexsurf-file.la
pkgconfig_DATA += lib/texsurf-file.pc
if STATIC_LIBRARIES
pkgconfig_DATA += lib/texsurf-file-static.pc
endif
endif
libtexsurf_file_la_LIBADD = libtexsurf-common.la $(file_type_archives) $(FILE_DEPS_LIBS) \
	$(FILE_TYPES_LIBS)
libtexsurf_file_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -no-undefined \
	-Wl,--version-script=$(srcdir)/lib/libtexsurf-file.sym
EXTRA_libtexsurf_file_la_DEPENDENCIES = lib/libtexsurf-file.sym libtexsurf.la $(file_type_archives)
# Given libtexsurf.la, Libtool would link again when installing, and refuse another prefix then.
if SHARED_LIBRARIES
libtexsurf_file_la_LDFLAGS += -Wl,.libs/libtexsurf.so -Wl,-rpath,'$$ORIGIN'
endif

# With the build folder in PKG_CONFIG_PATH, a program links these libraries where they lie.
uninstalled_packages = $(lib_LTLIBRARIES:lib%.la=%-uninstalled.pc)
CLEANFILES += $(uninstalled_packages)
if SHARED_LIBRARIES
all-local: $(uninstalled_packages)
endif
%-uninstalled.pc: Makefile
	$(AM_V_GEN)printf '%s\n' 'Name: $*' 'Description: $* in its build folder' 'Version: $(VERSION)' \
		'Requires: $(if $(filter %-file,$*),texsurf)' \
		'Cflags: -I$(abs_srcdir)/lib/include -I$(abs_builddir)/lib/include' \
		'Libs: -L$(abs_builddir)/.libs -Wl,-rpath,$(abs_builddir)/.libs -l$*' >$@

cmakedir = $(libdir)/cmake/texsurf
cmake_DATA = lib/texsurf-config.cmake lib/texsurf-config-version.cmake
CLEANFILES += $(cmake_DATA)
EXTRA_DIST += $(cmake_DATA:=.in)
lib/%.cmake: lib/%.cmake.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SED) -e 's|%libdir%|$(libdir)|' \
		-e 's|%includedir%|$(includedir)|' -e 's|%VERSION%|$(VERSION)|' -e 's|%LIBS%|$(LIBS)|' \
		-e 's|%FILE_LIBS%|$(FILE_TYPES_LIBS) $(FILE_DEPS_LIBS)|' \
		-e 's|%FILE_LDFLAGS%|$(FILE_TYPES_LDFLAGS)|' $< >$@

include lib/core/local.mk
include lib/host/local.mk
include lib/cuda/local.mk
include lib/file/local.mk
