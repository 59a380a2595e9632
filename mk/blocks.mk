pkginclude_HEADERS += lib/include/texsurf/convert.h

libtexsurf_internal_la_SOURCES += \
	lib/host/block.h
