pkginclude_HEADERS += lib/include/texsurf/convert.h

libtexsurf_internal_la_SOURCES += \
	lib/host/bc6h.c \
	lib/host/bc7.c \
	lib/host/block.c \
	lib/host/block.h \
	lib/host/block_bits.h \
	lib/host/bptc.c \
	lib/host/bptc.h \
	lib/host/channel.c \
	lib/host/channel.h \
	lib/host/convert.c \
	lib/host/runs.c \
	lib/host/runs.h \
	lib/host/s3tc.c \
	lib/host/s3tc.h \
	lib/host/sheet.c \
	lib/host/sheet_layout.c \
	lib/host/sheet_layout.h \
	lib/host/sheet_shading.c \
	lib/host/sheet_shading.h
