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
	lib/include/texsurf/format.h \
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
	lib/include/texsurf/stream.h \
	lib/include/texsurf/surface.h \
	lib/include/texsurf/texsurf.h \
	lib/include/texsurf/texture.h \
	lib/include/texsurf/version.h

lib_LTLIBRARIES = libtexsurf.la
noinst_LTLIBRARIES = libtexsurf-internal.la libtexsurf-errors.la
pkgconfig_DATA = lib/texsurf.pc
EXTRA_DIST += lib/libtexsurf.sym lib/libtexsurf-file.sym

libtexsurf_la_SOURCES =
libtexsurf_la_LIBADD = libtexsurf-internal.la
libtexsurf_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,--version-script=$(srcdir)/lib/libtexsurf.sym
EXTRA_libtexsurf_la_DEPENDENCIES = lib/libtexsurf.sym

# Both libraries have a hidden copy of these.
libtexsurf_errors_la_SOURCES = lib/core/abi.c lib/core/abi.h lib/core/fail.c lib/core/fail.h

# Tests link this one, to reach what the installed library hides.
libtexsurf_internal_la_LIBADD = libtexsurf-errors.la
libtexsurf_internal_la_SOURCES = \
	lib/core/binding.c \
	lib/core/binding.h \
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
	lib/core/code_kind.c \
	lib/core/dlpack_terms.h \
	lib/core/driver_array.c \
	lib/core/driver_formats.def \
	lib/core/driver_terms.h \
	lib/core/embedded.h \
	lib/core/format.c \
	lib/core/format.h \
	lib/core/formats.def \
	lib/core/launch.h \
	lib/core/launch_args.c \
	lib/core/launch_shape.c \
	lib/core/layout.c \
	lib/core/layout.h \
	lib/core/limits.def \
	lib/core/names.c \
	lib/core/names.h \
	lib/core/profile.c \
	lib/core/profile.h \
	lib/core/ptx/code.h \
	lib/core/ptx/follow.c \
	lib/core/ptx/lexer.c \
	lib/core/ptx/lexer.h \
	lib/core/ptx/lower.c \
	lib/core/ptx/parser.c \
	lib/core/ptx/parser.h \
	lib/core/ptx/ptx.c \
	lib/core/ptx/ptx.h \
	lib/core/ptx/symbols.c \
	lib/core/ptx/symbols.h \
	lib/core/ptx/value.c \
	lib/core/ptx/value.h \
	lib/core/ptx/vector.c \
	lib/core/ptx/vector.h \
	lib/core/raw.h \
	lib/core/raw_array.c \
	lib/core/raw_copy.c \
	lib/core/raw_format.c \
	lib/core/raw_sampler.c \
	lib/core/raw_storage.c \
	lib/core/raw_texture.c \
	lib/core/raw_view.c \
	lib/core/region.c \
	lib/core/region.h \
	lib/core/report.c \
	lib/core/resampling.c \
	lib/core/resampling.h \
	lib/core/rules.c \
	lib/core/signature.c \
	lib/core/signature.h \
	lib/core/span.c \
	lib/core/span.h \
	lib/core/tensor.c \
	lib/core/tensor.h \
	lib/core/tensor_read.c \
	lib/core/version.c \
	lib/cuda/argument.c \
	lib/cuda/array.c \
	lib/cuda/buffer.c \
	lib/cuda/builtin.c \
	lib/cuda/builtin.h \
	lib/cuda/context.c \
	lib/cuda/context.h \
	lib/cuda/copy_array.c \
	lib/cuda/copy_driver.c \
	lib/cuda/copy_host.c \
	lib/cuda/copy_kernel.c \
	lib/cuda/copy_memory.c \
	lib/cuda/copy_threads.c \
	lib/cuda/device.c \
	lib/cuda/device.h \
	lib/cuda/dlpack.c \
	lib/cuda/driver.c \
	lib/cuda/driver.def \
	lib/cuda/driver.h \
	lib/cuda/foreign.c \
	lib/cuda/foreign.h \
	lib/cuda/jit.c \
	lib/cuda/jit.h \
	lib/cuda/kept_texture.c \
	lib/cuda/kept_texture.h \
	lib/cuda/kernel.c \
	lib/cuda/last_launch.c \
	lib/cuda/last_launch.h \
	lib/cuda/launch.c \
	lib/cuda/mips.c \
	lib/cuda/module.c \
	lib/cuda/module.h \
	lib/cuda/nvrtc.c \
	lib/cuda/nvrtc.def \
	lib/cuda/nvrtc.h \
	lib/cuda/object.c \
	lib/cuda/object.h \
	lib/cuda/pieces.c \
	lib/cuda/pieces.h \
	lib/cuda/pointer.c \
	lib/cuda/pointer.h \
	lib/cuda/pool.c \
	lib/cuda/pool.h \
	lib/cuda/prefilter.c \
	lib/cuda/program.c \
	lib/cuda/program.h \
	lib/cuda/program_options.c \
	lib/cuda/resample.c \
	lib/cuda/resample_kernel.c \
	lib/cuda/resample_kernel.h \
	lib/cuda/resources.h \
	lib/cuda/result.c \
	lib/cuda/retired.c \
	lib/cuda/retired.h \
	lib/cuda/sample.c \
	lib/cuda/sampler.c \
	lib/cuda/sampler.h \
	lib/cuda/scope.c \
	lib/cuda/side.c \
	lib/cuda/side.h \
	lib/cuda/stream.c \
	lib/cuda/surface.c \
	lib/cuda/texture.c \
	lib/cuda/texture_foreign.c \
	lib/cuda/texture_memory.c \
	lib/cuda/transfer.c \
	lib/cuda/transfer.h \
	lib/cuda/whole_file.c \
	lib/cuda/whole_file.h \
	lib/host/axis.h \
	lib/host/bc6h.c \
	lib/host/bc7.c \
	lib/host/block.c \
	lib/host/block.h \
	lib/host/block_bits.h \
	lib/host/border.c \
	lib/host/border.h \
	lib/host/bptc.c \
	lib/host/bptc.h \
	lib/host/channel.c \
	lib/host/channel.h \
	lib/host/convert.c \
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
	lib/host/interpolate.c \
	lib/host/interpolate.h \
	lib/host/metadata.c \
	lib/host/mips.c \
	lib/host/pack.c \
	lib/host/pack.h \
	lib/host/prefilter.c \
	lib/host/quick.c \
	lib/host/quick.h \
	lib/host/reciprocal.c \
	lib/host/reciprocal.h \
	lib/host/regions.c \
	lib/host/resample.c \
	lib/host/resample.h \
	lib/host/runs.c \
	lib/host/runs.h \
	lib/host/s3tc.c \
	lib/host/s3tc.h \
	lib/host/sample.c \
	lib/host/sheet.c \
	lib/host/sheet_layout.c \
	lib/host/sheet_layout.h \
	lib/host/sheet_shading.c \
	lib/host/sheet_shading.h \
	lib/host/stored.h \
	lib/host/strided.c \
	lib/host/strided.h \
	lib/host/threads.c \
	lib/host/threads.h \
	lib/host/unit.c \
	lib/host/unit.h

if BUILD_FILE
pkginclude_HEADERS += lib/include/texsurf/file.h
lib_LTLIBRARIES += libtexsurf-file.la
pkgconfig_DATA += lib/texsurf-file.pc
endif
libtexsurf_file_la_LIBADD = libtexsurf-errors.la $(FILE_DEPS_LIBS)
libtexsurf_file_la_LDFLAGS = -version-info 0:0:0 -no-undefined \
	-Wl,--version-script=$(srcdir)/lib/libtexsurf-file.sym
EXTRA_libtexsurf_file_la_DEPENDENCIES = lib/libtexsurf-file.sym libtexsurf.la
# Given libtexsurf.la, Libtool would link again when installing, and refuse another prefix then.
if SHARED_LIBRARIES
libtexsurf_file_la_LDFLAGS += -Wl,.libs/libtexsurf.so -Wl,-rpath,'$$ORIGIN'
endif
libtexsurf_file_la_SOURCES = \
	lib/file/bytes.c \
	lib/file/bytes.h \
	lib/file/compression.c \
	lib/file/compression.h \
	lib/file/dds.h \
	lib/file/dds_legacy.c \
	lib/file/dds_read.c \
	lib/file/dds_write.c \
	lib/file/describe.h \
	lib/file/escape.c \
	lib/file/foreign.c \
	lib/file/foreign.def \
	lib/file/foreign.h \
	lib/file/input.c \
	lib/file/input.h \
	lib/file/job.c \
	lib/file/job.h \
	lib/file/ktx2.h \
	lib/file/ktx2_dfd.c \
	lib/file/ktx2_read.c \
	lib/file/ktx2_write.c \
	lib/file/load.c \
	lib/file/names.c \
	lib/file/npy.h \
	lib/file/npy_header.c \
	lib/file/npy_numbers.c \
	lib/file/npy_read.c \
	lib/file/npy_write.c \
	lib/file/output.c \
	lib/file/output.h \
	lib/file/packing.c \
	lib/file/packing.h \
	lib/file/png_call.c \
	lib/file/png_call.h \
	lib/file/png_read.c \
	lib/file/png_write.c \
	lib/file/raw.c \
	lib/file/reader.c \
	lib/file/reader.h \
	lib/file/rename.c \
	lib/file/rename.h \
	lib/file/save.c \
	lib/file/stack.c \
	lib/file/tensor.c \
	lib/file/writer.c \
	lib/file/writer.h
