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

# These kernels have a module for each count of channels.
RESAMPLE_INCLUDES = ptx/interpolation.h ptx/resample_jobs.h ptx/resample_texel.cuh
BUILTIN_PTX += $(foreach name,cubic prefilter resample,$(foreach count,1 2 4,ptx/$(name)-$(count).ptx))
EXTRA_DIST += ptx/cubic.cu ptx/prefilter.cu ptx/resample.cu $(RESAMPLE_INCLUDES)

ptx/%-1.ptx: ptx/%.cu $(RESAMPLE_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DRESAMPLE_CHANNELS=1

ptx/%-2.ptx: ptx/%.cu $(RESAMPLE_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DRESAMPLE_CHANNELS=2

ptx/%-4.ptx: ptx/%.cu $(RESAMPLE_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DRESAMPLE_CHANNELS=4
