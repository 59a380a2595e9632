pkginclude_HEADERS += lib/include/texsurf/check_raw.h

libtexsurf_internal_la_SOURCES += \
	lib/core/check.c \
	lib/core/check_array.c \
	lib/core/check_array.h \
	lib/core/check_chain.c \
	lib/core/check_memory_texture.c \
	lib/core/check_sampler.c \
	lib/core/check_texture.c \
	lib/core/check_texture.h \
	lib/core/check_view.c \
	lib/core/checks.h \
	lib/core/driver_array.c \
	lib/core/driver_formats.def \
	lib/core/driver_terms.h \
	lib/core/raw.h \
	lib/core/raw_array.c \
	lib/core/raw_copy.c \
	lib/core/raw_format.c \
	lib/core/raw_sampler.c \
	lib/core/raw_storage.c \
	lib/core/raw_texture.c \
	lib/core/raw_view.c

check_PROGRAMS += tests/core/core
TESTS += tests/core/core
tests_core_core_LDADD = $(TEST_LIBS)
tests_core_core_SOURCES = tests/support/main.c \
	tests/core/abi.c \
	tests/core/errors.c \
	tests/core/formats.c \
	tests/core/layout.c \
	tests/core/profile.c \
	tests/core/region.c \
	tests/core/small_desc.h \
	tests/core/span.c
