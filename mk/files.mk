pkginclude_HEADERS += lib/include/texsurf/file.h
