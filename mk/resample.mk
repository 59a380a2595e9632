pkginclude_HEADERS += lib/include/texsurf/resample.h
rules_HEADERS += lib/include/texsurf/rules/resample.def

libtexsurf_internal_la_SOURCES += \
	lib/core/resampling.c \
	lib/core/resampling.h \
	lib/cuda/kept_texture.c \
	lib/cuda/kept_texture.h \
	lib/cuda/prefilter.c \
	lib/cuda/resample.c \
	lib/cuda/resample_kernel.c \
	lib/cuda/resample_kernel.h \
	lib/host/interpolate.c \
	lib/host/interpolate.h \
	lib/host/prefilter.c \
	lib/host/resample.c \
	lib/host/resample.h \
	lib/host/threads.c \
	lib/host/threads.h

# These kernels have a module for each count of channels, and for sRGB.
RESAMPLE_INCLUDES = ptx/interpolation.h ptx/resample_jobs.h ptx/resample_texel.cuh
BUILTIN_PTX += $(foreach name,cubic prefilter resample,$(foreach count,1 2 4,ptx/$(name)-$(count).ptx))
BUILTIN_PTX += ptx/cubic-srgb.ptx ptx/resample-srgb.ptx
EXTRA_DIST += ptx/cubic.cu ptx/prefilter.cu ptx/resample.cu $(RESAMPLE_INCLUDES)

ptx/%-1.ptx: ptx/%.cu $(RESAMPLE_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DRESAMPLE_CHANNELS=1

ptx/%-2.ptx: ptx/%.cu $(RESAMPLE_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DRESAMPLE_CHANNELS=2

ptx/%-4.ptx: ptx/%.cu $(RESAMPLE_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DRESAMPLE_CHANNELS=4

ptx/%-srgb.ptx: ptx/%.cu $(RESAMPLE_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DRESAMPLE_CHANNELS=4 -DRESAMPLE_SRGB

texsurf_SOURCES += \
	tools/bench_resample.c \
	tools/cli/resampler.c \
	tools/cli/resampler.h \
	tools/resample.c
nodist_texsurf_SOURCES += tools/bench_resample_ptx.c
CLEANFILES += tools/bench_resample_ptx.c
MAINTAINERCLEANFILES += tools/bench_rotate.ptx
EXTRA_DIST += tools/bench_rotate.cu tools/bench_rotate.ptx

tools/bench_resample_ptx.c: tools/bench_rotate.ptx tools/build/embed.sh
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(SHELL) $(srcdir)/tools/build/embed.sh bench_resample_ptx tools/ $< >$@.tmp && mv $@.tmp $@

TOMOGRAPHY = docs/examples/cone-beam docs/examples/parallel-beam
TOMOGRAPHY_PTX = docs/examples/cone-beam.ptx docs/examples/parallel-beam.ptx
docs_examples_cone_beam_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)
docs_examples_parallel_beam_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)
EXAMPLE_PTX += $(TOMOGRAPHY_PTX)
EXTRA_DIST += docs/examples/tomography.cuh docs/examples/tomography.h
CLEANFILES += cone-beam.png parallel-beam.png
$(TOMOGRAPHY_PTX): docs/examples/tomography.cuh
if BUILD_FILE
check_PROGRAMS += $(TOMOGRAPHY)
TESTS += $(TOMOGRAPHY)
endif

check_PROGRAMS += tests/resample/test-resample
TESTS += tests/resample/test-resample
THREAD_TESTS += tests/resample/test-resample
tests_resample_test_resample_LDADD = $(TEST_LIBS)
tests_resample_test_resample_SOURCES = \
	tests/host/texels.c \
	tests/resample/filters.c \
	tests/resample/reference.c \
	tests/resample/reference.h \
	tests/resample/refusals.c \
	tests/support/main.c

check_PROGRAMS += tests/gpu/test-resample
TESTS += tests/gpu/test-resample
tests_gpu_test_resample_LDADD = $(TEST_LIBS)
tests_gpu_test_resample_SOURCES = \
	tests/gpu/resample.c \
	tests/gpu/runtime/fixtures.c \
	tests/host/texels.c \
	tests/resample/reference.c \
	tests/support/gpu_main.c

if BUILD_COMMAND
TESTS += tests/command/scipy_cpu.py tests/command/scipy_gpu.py
endif
EXTRA_DIST += \
	docs/resampling.md \
	tests/command/resample_tests.py \
	tests/command/scipy_cases.py \
	tests/command/scipy_cpu.py \
	tests/command/scipy_gpu.py \
	tools/compare-peers.py
