# The library's kernels. Their PTX is shipped, so it depends on its sources alone.

noinst_PROGRAMS += tools/dev/compile-ptx
tools_dev_compile_ptx_SOURCES = tools/dev/compile-ptx.c
COMPILE_PTX = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	tools/dev/compile-ptx$(EXEEXT) '$(NVRTC)' $< $@ -I$(srcdir)/lib/include -I$(srcdir)/ptx \
	-default-device

%.ptx: %.cu $(DEVICE_INCLUDES) | tools/dev/compile-ptx$(EXEEXT)
	$(COMPILE_PTX)

# Skeletons and pieces, as pieces.cuh explains them.
PIECE_CUDA = \
	ptx/access.cu \
	ptx/blend/levels.cu \
	ptx/blend/meaning.cu \
	ptx/blend/scale.cu \
	ptx/blend/windows.cu \
	ptx/copy/channels.cu \
	ptx/copy/shuffle.cu \
	ptx/copy/texels.cu \
	ptx/copy/tiles.cu \
	ptx/copy/wide.cu \
	ptx/mips/arithmetic.cu \
	ptx/mips/coding.cu \
	ptx/mips/mips.cu \
	ptx/resample/formats.cu \
	ptx/resample/linear.cu \
	ptx/resample/prefilter.cu \
	ptx/resample/resample.cu \
	ptx/resample/sources.cu \
	ptx/resample/taps.cu \
	ptx/sample/sample.cu
PIECE_INCLUDES = \
	ptx/blend/axis.cuh \
	ptx/blend/blend.h \
	ptx/blend/functions.h \
	ptx/blend/job.h \
	ptx/blend/kernel.cuh \
	ptx/blend/level.h \
	ptx/blend/map.h \
	ptx/blend/meaning.h \
	ptx/blend/reduce.h \
	ptx/blend/rows.cuh \
	ptx/blend/source.h \
	ptx/blend/sphere.h \
	ptx/blend/window.h \
	ptx/copy/job.h \
	ptx/copy/operand.cuh \
	ptx/jobs.h \
	ptx/mips/floats.cuh \
	ptx/mips/integers.cuh \
	ptx/mips/job.h \
	ptx/mips/relay.cuh \
	ptx/mips/srgb.cuh \
	ptx/mips/tile.cuh \
	ptx/pieces.cuh \
	ptx/resample/box.cuh \
	ptx/resample/footprint.cuh \
	ptx/resample/interpolation.h \
	ptx/resample/job.h \
	ptx/resample/linear.h \
	ptx/resample/positions.cuh \
	ptx/resample/texel.cuh \
	ptx/resample/tile.cuh \
	ptx/sample/blend.h \
	ptx/sample/floats.h \
	ptx/sample/storage.h \
	ptx/sample/weights.h
PIECE_PTX = $(PIECE_CUDA:.cu=.ptx)
EXTRA_DIST += $(PIECE_CUDA) $(PIECE_INCLUDES) $(PIECE_PTX) tools/dev/pieces.awk
MAINTAINERCLEANFILES += $(PIECE_PTX)

$(PIECE_PTX): %.ptx: %.cu $(PIECE_INCLUDES) $(DEVICE_INCLUDES) | tools/dev/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) -rdc=true

# Sorted by name, for a binary search.
ptx/pieces.c: $(PIECE_PTX) tools/dev/pieces.awk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(AWK) -f $(srcdir)/tools/dev/pieces.awk $(filter %.ptx,$^) >$@.rows && { \
		echo '#include "cuda/runtime/assemble.h"'; \
		echo 'const txs_embedded txs_ptx_pieces[] = {'; \
		LC_ALL=C sort -u -t '"' -k 2,2 $@.rows; \
		echo '};'; \
		echo 'const size_t txs_ptx_piece_count = TXS_COUNT(txs_ptx_pieces);'; \
	} >$@.tmp && rm $@.rows && mv $@.tmp $@

# $(call embed,TABLE,PREFIX) makes C of the rule's other prerequisites.
embed = $(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(SHELL) $(srcdir)/tools/dev/embed.sh $1 $2 $(filter-out %.sh,$^) >$@.tmp && mv $@.tmp $@

# The device header is also built in, for NVRTC.
ptx/device_headers.c: $(DEVICE_INCLUDES) tools/dev/embed.sh
	$(call embed,txs_device_headers,include/)

# So are stand-ins for the host's standard headers, which NVRTC lacks.
STANDARD_INCLUDES = \
	ptx/std/algorithm.cuh \
	ptx/std/cassert.cuh \
	ptx/std/cfloat.cuh \
	ptx/std/cinttypes.cuh \
	ptx/std/climits.cuh \
	ptx/std/cmath.cuh \
	ptx/std/cstddef.cuh \
	ptx/std/cstdint.cuh \
	ptx/std/cstdio.cuh \
	ptx/std/cstdlib.cuh \
	ptx/std/cstring.cuh \
	ptx/std/limits.cuh \
	ptx/std/type_traits.cuh \
	ptx/std/utility.cuh
EXTRA_DIST += $(STANDARD_INCLUDES)
ptx/standard_headers.c: $(STANDARD_INCLUDES) tools/dev/embed.sh
	$(call embed,txs_standard_headers,ptx/)

nodist_libtexsurf_internal_la_SOURCES = ptx/device_headers.c ptx/standard_headers.c ptx/pieces.c
CLEANFILES += $(nodist_libtexsurf_internal_la_SOURCES)
