libtexsurf_internal_la_SOURCES += \
	lib/host/float_mode.h \
	lib/host/image.c \
	lib/host/image.h \
	lib/host/metadata.c \
	lib/host/mips.c \
	lib/host/pack.c \
	lib/host/pack.h \
	lib/host/regions.c \
	lib/host/stored.h \
	lib/host/strided.c \
	lib/host/strided.h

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
