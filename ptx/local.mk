# The device header, and the library's kernels. Their PTX is shipped, so it depends on its sources
# alone.

pkginclude_HEADERS += ptx/texsurf/device.cuh ptx/texsurf/texel.h
deviceincludedir = $(pkgincludedir)/device
deviceinclude_HEADERS = \
	ptx/texsurf/device/filter.cuh \
	ptx/texsurf/device/format.cuh \
	ptx/texsurf/device/raw_fetch.cuh \
	ptx/texsurf/device/raw_surface.cuh \
	ptx/texsurf/device/raw_types.cuh \
	ptx/texsurf/device/surface.cuh \
	ptx/texsurf/device/texture.cuh \
	ptx/texsurf/device/value.cuh
DEVICE_INCLUDES = ptx/texsurf/device.cuh ptx/texsurf/texel.h $(deviceinclude_HEADERS)
KERNEL_INCLUDES = ptx/jobs.h $(DEVICE_INCLUDES)

noinst_PROGRAMS += tools/build/compile-ptx
tools_build_compile_ptx_SOURCES = tools/build/compile-ptx.c
COMPILE_PTX = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	tools/build/compile-ptx$(EXEEXT) '$(NVRTC)' $< $@ -I$(srcdir)/ptx -default-device

%.ptx: %.cu $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX)

BUILTIN_PTX = ptx/copy.ptx ptx/sample.ptx
EXTRA_DIST += ptx/copy.cu ptx/sample.cu ptx/jobs.h

# Mips have a module for each kind of texel, so that a program loads only those that it needs.
MIP_INCLUDES = \
	ptx/mips/even.cuh \
	ptx/mips/general.cuh \
	ptx/mips/odd.cuh \
	ptx/mips/rim.cuh \
	ptx/mips/run.cuh \
	ptx/mips/srgb.cuh \
	ptx/mips/texel.cuh
MIP_CHANNELS = uint-8 uint-16 uint-32 sint-8 sint-16 sint-32 real-16 real-32
MIP_TEXELS = $(MIP_CHANNELS:=-1) $(MIP_CHANNELS:=-2) $(MIP_CHANNELS:=-4) srgb-8-4 packed-8-4
BUILTIN_PTX += $(MIP_TEXELS:%=ptx/mips-%.ptx)
EXTRA_DIST += ptx/mips.cu $(MIP_INCLUDES)

ptx/mips-%.ptx: ptx/mips.cu $(MIP_INCLUDES) $(KERNEL_INCLUDES) | tools/build/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -DMIP_TEXEL=`echo $* | tr - ,`

# Resampling has a module for each count of channels, and for sRGB.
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

# $(call embed,TABLE,PREFIX) makes C of the rule's other prerequisites.
embed = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(SHELL) $(srcdir)/tools/build/embed.sh $1 $2 $(filter-out %.sh,$^) >$@.tmp && mv $@.tmp $@

ptx/embedded.c: $(BUILTIN_PTX) tools/build/embed.sh
	$(call embed,txs_builtin_ptx,ptx/)

# The device header is also built in, for NVRTC.
ptx/device_headers.c: $(DEVICE_INCLUDES) tools/build/embed.sh
	$(call embed,txs_device_headers,ptx/)

nodist_libtexsurf_internal_la_SOURCES = ptx/device_headers.c ptx/embedded.c
CLEANFILES += $(nodist_libtexsurf_internal_la_SOURCES)
MAINTAINERCLEANFILES += $(BUILTIN_PTX)
EXTRA_DIST += $(BUILTIN_PTX)
