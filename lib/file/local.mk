# The sources of libtexsurf-file.

libtexsurf_file_la_SOURCES = \
	lib/file/dds/dds.h \
	lib/file/dds/layout.c \
	lib/file/dds/layout.h \
	lib/file/dds/legacy.c \
	lib/file/dds/read.c \
	lib/file/dds/write.c \
	lib/file/draft.c \
	lib/file/formats/api_format.c \
	lib/file/formats/api_format.def \
	lib/file/formats/api_format.h \
	lib/file/formats/canvas.c \
	lib/file/formats/canvas.h \
	lib/file/formats/colour.c \
	lib/file/formats/colour.h \
	lib/file/formats/describe.h \
	lib/file/formats/packing.c \
	lib/file/formats/packing.h \
	lib/file/io/bytes.c \
	lib/file/io/bytes.h \
	lib/file/io/callbacks.h \
	lib/file/io/compression.c \
	lib/file/io/compression.h \
	lib/file/io/escape.c \
	lib/file/io/gzip.c \
	lib/file/io/gzip.h \
	lib/file/io/input.c \
	lib/file/io/input.h \
	lib/file/io/job.c \
	lib/file/io/job.h \
	lib/file/io/mapping.c \
	lib/file/io/mapping.h \
	lib/file/io/output.c \
	lib/file/io/output.h \
	lib/file/ktx2/dfd.c \
	lib/file/ktx2/ktx2.h \
	lib/file/ktx2/read.c \
	lib/file/ktx2/write.c \
	lib/file/load.c \
	lib/file/npy/archive.c \
	lib/file/npy/archive.h \
	lib/file/npy/header.c \
	lib/file/npy/npy.h \
	lib/file/npy/numbers.c \
	lib/file/npy/read.c \
	lib/file/npy/write.c \
	lib/file/order.c \
	lib/file/order.h \
	lib/file/part.c \
	lib/file/png/call.c \
	lib/file/png/call.h \
	lib/file/png/chunks.c \
	lib/file/png/chunks.h \
	lib/file/png/read.c \
	lib/file/png/write.c \
	lib/file/raw/raw.c \
	lib/file/reader.c \
	lib/file/reader.h \
	lib/file/reinterpret.c \
	lib/file/save.c \
	lib/file/stack.c \
	lib/file/tensor.c \
	lib/file/text/fields.c \
	lib/file/text/list.c \
	lib/file/text/parser.h \
	lib/file/text/read.c \
	lib/file/text/table.c \
	lib/file/text/text.h \
	lib/file/text/write.c \
	lib/file/types.c \
	lib/file/types.def \
	lib/file/types.h \
	lib/file/writer.c \
	lib/file/writer.h

if HAVE_TIFF
libtexsurf_file_la_SOURCES += \
	lib/file/tiff/client.c \
	lib/file/tiff/open.c \
	lib/file/tiff/page.c \
	lib/file/tiff/read.c \
	lib/file/tiff/series.c \
	lib/file/tiff/tiff.h \
	lib/file/tiff/write.c
endif
if HAVE_NIFTI
libtexsurf_file_la_SOURCES += lib/file/nifti/nifti.h lib/file/nifti/read.c lib/file/nifti/write.c
endif
if HAVE_JPEG
libtexsurf_file_la_SOURCES += lib/file/jpeg/read.c
endif
if HAVE_EXR
libtexsurf_file_la_SOURCES += \
	lib/file/exr/channels.c \
	lib/file/exr/exr.h \
	lib/file/exr/read.c \
	lib/file/exr/write.c
# Apart, so that a build without OpenEXR links without a C++ compiler.
noinst_LTLIBRARIES += libtexsurf-exr.la
libtexsurf_exr_la_SOURCES = lib/file/exr/lossy.cpp lib/file/exr/lossy.h
file_type_archives = libtexsurf-exr.la
endif
if HAVE_HDR
libtexsurf_file_la_SOURCES += lib/file/hdr/read.c
endif
