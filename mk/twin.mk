libtexsurf_internal_la_SOURCES += \
	lib/host/border.c \
	lib/host/border.h \
	lib/host/cube.c \
	lib/host/cube.h \
	lib/host/exact.c \
	lib/host/exact.h \
	lib/host/explain.c \
	lib/host/fetch.c \
	lib/host/fetch.h \
	lib/host/filter.c \
	lib/host/filter.h \
	lib/host/float_mode.h \
	lib/host/floats.h \
	lib/host/footprint.c \
	lib/host/footprint.h \
	lib/host/image.c \
	lib/host/image.h \
	lib/host/metadata.c \
	lib/host/mips.c \
	lib/host/pack.c \
	lib/host/pack.h \
	lib/host/reciprocal.c \
	lib/host/reciprocal.h \
	lib/host/regions.c \
	lib/host/sample.c \
	lib/host/stored.h \
	lib/host/strided.c \
	lib/host/strided.h \
	lib/host/unit.c \
	lib/host/unit.h

check_PROGRAMS += tests/host/test-host
TESTS += tests/host/test-host
tests_host_test_host_LDADD = $(TEST_LIBS)
tests_host_test_host_SOURCES = \
	tests/host/image.c \
	tests/host/mips.c \
	tests/host/regions.c \
	tests/host/texels.c \
	tests/host/texels.h \
	tests/support/main.c
