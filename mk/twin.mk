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
