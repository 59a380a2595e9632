pkginclude_HEADERS += \
	lib/include/texsurf/api.h \
	lib/include/texsurf/array.h \
	lib/include/texsurf/buffer.h \
	lib/include/texsurf/check.h \
	lib/include/texsurf/context.h \
	lib/include/texsurf/device.h \
	lib/include/texsurf/error.h \
	lib/include/texsurf/format.h \
	lib/include/texsurf/image.h \
	lib/include/texsurf/kernel.h \
	lib/include/texsurf/layout.h \
	lib/include/texsurf/memory.h \
	lib/include/texsurf/module.h \
	lib/include/texsurf/profile.h \
	lib/include/texsurf/report.h \
	lib/include/texsurf/sampler.h \
	lib/include/texsurf/stream.h \
	lib/include/texsurf/surface.h \
	lib/include/texsurf/texsurf.h \
	lib/include/texsurf/texture.h \
	lib/include/texsurf/version.h \
	lib/include/texsurf/rules.def \
	ptx/texsurf/texel.h
rulesdir = $(pkgincludedir)/rules
rules_HEADERS = lib/include/texsurf/rules/base.def lib/include/texsurf/rules/blocks.def lib/include/texsurf/rules/checks.def lib/include/texsurf/rules/files.def lib/include/texsurf/rules/kernels.def lib/include/texsurf/rules/twin.def

libtexsurf_internal_la_SOURCES += \
	lib/core/format.c \
	lib/core/format.h \
	lib/core/formats.def \
	lib/core/layout.c \
	lib/core/layout.h \
	lib/core/limits.def \
	lib/core/profile.c \
	lib/core/profile.h \
	lib/core/region.c \
	lib/core/region.h \
	lib/core/report.c \
	lib/core/rules.c \
	lib/core/span.c \
	lib/core/span.h \
	lib/core/version.c \
	lib/cuda/builtin.h \
	lib/cuda/context.h \
	lib/cuda/driver.def \
	lib/cuda/driver.h \
	lib/cuda/object.h \
	lib/cuda/resources.h \
	lib/cuda/retired.h

tests_libsupport_la_SOURCES = tests/support/gpu.c tests/support/gpu.h tests/support/random.c \
	tests/support/runner.c tests/support/test.h
