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
	lib/core/embedded.h \
	lib/cuda/array.c \
	lib/cuda/buffer.c \
	lib/cuda/builtin.c \
	lib/cuda/builtin.h \
	lib/cuda/context.c \
	lib/cuda/context.h \
	lib/cuda/copy_array.c \
	lib/cuda/copy_driver.c \
	lib/cuda/copy_kernel.c \
	lib/cuda/copy_memory.c \
	lib/cuda/copy_threads.c \
	lib/cuda/device.c \
	lib/cuda/device.h \
	lib/cuda/driver.c \
	lib/cuda/driver.def \
	lib/cuda/driver.h \
	lib/cuda/foreign.c \
	lib/cuda/foreign.h \
	lib/cuda/mips.c \
	lib/cuda/object.c \
	lib/cuda/object.h \
	lib/cuda/pieces.c \
	lib/cuda/pieces.h \
	lib/cuda/pool.c \
	lib/cuda/pool.h \
	lib/cuda/pointer.c \
	lib/cuda/pointer.h \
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
	lib/cuda/transfer.h

tests_libsupport_la_SOURCES = tests/support/gpu.c tests/support/gpu.h tests/support/random.c \
	tests/support/runner.c tests/support/test.h

# The library's kernels. Their PTX is shipped, so it depends on its sources alone.
pkginclude_HEADERS += ptx/texsurf/device.cuh
deviceincludedir = $(pkgincludedir)/device
deviceinclude_HEADERS = $(RAW_INCLUDES)
RAW_INCLUDES = ptx/texsurf/device/raw_fetch.cuh ptx/texsurf/device/raw_surface.cuh \
	ptx/texsurf/device/raw_types.cuh
KERNEL_INCLUDES = ptx/jobs.h ptx/texsurf/texel.h $(RAW_INCLUDES)

# Mips have a module for each kind of texel, so that a program loads only those that it needs.
MIP_INCLUDES = ptx/mips/general.cuh ptx/mips/even.cuh ptx/mips/run.cuh ptx/mips/srgb.cuh \
	ptx/mips/odd.cuh ptx/mips/rim.cuh ptx/mips/texel.cuh
MIP_CHANNELS = uint-8 uint-16 uint-32 sint-8 sint-16 sint-32 real-16 real-32
MIP_TEXELS = $(MIP_CHANNELS:=-1) $(MIP_CHANNELS:=-2) $(MIP_CHANNELS:=-4) srgb-8-4 packed-8-4
BUILTIN_PTX = ptx/copy.ptx ptx/sample.ptx $(MIP_TEXELS:%=ptx/mips-%.ptx)

noinst_PROGRAMS += tools/build/compile-ptx
tools_build_compile_ptx_SOURCES = tools/build/compile-ptx.c
COMPILE_PTX = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	tools/build/compile-ptx$(EXEEXT) '$(NVRTC)' $< $@ -I$(srcdir)/ptx -default-device

%.ptx: %.cu $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX)

ptx/mips-%.ptx: ptx/mips.cu $(MIP_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DMIP_TEXEL=`echo $* | tr - ,`

ptx/embedded.c: $(BUILTIN_PTX) tools/build/embed.sh
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(SHELL) $(srcdir)/tools/build/embed.sh txs_builtin_ptx ptx/ $(filter %.ptx,$^) >$@.tmp && \
	mv $@.tmp $@

nodist_libtexsurf_internal_la_SOURCES += ptx/embedded.c
CLEANFILES += ptx/embedded.c
MAINTAINERCLEANFILES += $(BUILTIN_PTX)
EXTRA_DIST += ptx/copy.cu ptx/mips.cu ptx/sample.cu ptx/jobs.h $(MIP_INCLUDES) $(BUILTIN_PTX) \
	tools/build/embed.sh

check_PROGRAMS += tests/gpu/test-runtime
TESTS += tests/gpu/test-runtime
tests_gpu_test_runtime_LDADD = $(TEST_LIBS)
tests_gpu_test_runtime_SOURCES = \
	tests/gpu/runtime/copies.c \
	tests/gpu/runtime/fixtures.c \
	tests/gpu/runtime/fixtures.h \
	tests/gpu/runtime/graphs.c \
	tests/gpu/runtime/layouts.c \
	tests/gpu/runtime/layouts.h \
	tests/gpu/runtime/mips.c \
	tests/gpu/runtime/samplers.c \
	tests/gpu/runtime/textures.c \
	tests/gpu/runtime/units.c \
	tests/gpu/runtime/wrapping.c \
	tests/host/texels.c \
	tests/support/gpu_main.c

TESTS += tests/docs/compile.sh
EXTRA_DIST += tests/docs/compile.sh tests/docs/context.h tools/bench-chart.py docs/architecture.md \
	docs/guide.md docs/troubleshooting.md
