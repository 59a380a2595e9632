# What calls the driver or NVRTC.

libtexsurf_internal_la_SOURCES += \
	lib/cuda/copy/array.c \
	lib/cuda/copy/by_driver.c \
	lib/cuda/copy/by_kernel.c \
	lib/cuda/copy/by_lanes.c \
	lib/cuda/copy/chunks.c \
	lib/cuda/copy/chunks.h \
	lib/cuda/copy/dlpack.c \
	lib/cuda/copy/memory.c \
	lib/cuda/copy/no_kernels.c \
	lib/cuda/copy/operand.c \
	lib/cuda/copy/operand.h \
	lib/cuda/copy/transfer.c \
	lib/cuda/copy/transfer.h \
	lib/cuda/module/argument.c \
	lib/cuda/module/jit.c \
	lib/cuda/module/jit.h \
	lib/cuda/module/kernel.c \
	lib/cuda/module/last_launch.c \
	lib/cuda/module/last_launch.h \
	lib/cuda/module/launch.c \
	lib/cuda/module/link.c \
	lib/cuda/module/link.h \
	lib/cuda/module/module.c \
	lib/cuda/module/module.h \
	lib/cuda/module/nvrtc.c \
	lib/cuda/module/nvrtc.def \
	lib/cuda/module/nvrtc.h \
	lib/cuda/module/occupancy.c \
	lib/cuda/module/occupancy.h \
	lib/cuda/module/program.c \
	lib/cuda/module/program.h \
	lib/cuda/module/program_headers.c \
	lib/cuda/module/program_options.c \
	lib/cuda/module/variable.c \
	lib/cuda/module/whole_file.c \
	lib/cuda/module/whole_file.h \
	lib/cuda/ops/blend.c \
	lib/cuda/ops/coefficients.c \
	lib/cuda/ops/levels.c \
	lib/cuda/ops/levels.h \
	lib/cuda/ops/mips.c \
	lib/cuda/ops/mips_plan.c \
	lib/cuda/ops/mips_plan.h \
	lib/cuda/ops/prefilter.c \
	lib/cuda/ops/resample.c \
	lib/cuda/ops/resample_kernel.c \
	lib/cuda/ops/resample_kernel.h \
	lib/cuda/ops/resample_operand.c \
	lib/cuda/ops/resample_tile.c \
	lib/cuda/ops/resample_tile.h \
	lib/cuda/ops/sample.c \
	lib/cuda/resource/aliased.c \
	lib/cuda/resource/aliased.h \
	lib/cuda/resource/array.c \
	lib/cuda/resource/buffer.c \
	lib/cuda/resource/kept_texture.c \
	lib/cuda/resource/kept_texture.h \
	lib/cuda/resource/resources.h \
	lib/cuda/resource/sampler.c \
	lib/cuda/resource/sampler.h \
	lib/cuda/resource/surface.c \
	lib/cuda/resource/texture.c \
	lib/cuda/resource/texture_memory.c \
	lib/cuda/resource/texture_wrapped.c \
	lib/cuda/resource/wrapped.c \
	lib/cuda/resource/wrapped.h \
	lib/cuda/runtime/assemble.c \
	lib/cuda/runtime/assemble.h \
	lib/cuda/runtime/builtin.c \
	lib/cuda/runtime/builtin.h \
	lib/cuda/runtime/builtin_end.c \
	lib/cuda/runtime/context.c \
	lib/cuda/runtime/context.h \
	lib/cuda/runtime/crew.c \
	lib/cuda/runtime/crew.h \
	lib/cuda/runtime/device.c \
	lib/cuda/runtime/device.h \
	lib/cuda/runtime/driver.c \
	lib/cuda/runtime/driver.def \
	lib/cuda/runtime/driver.h \
	lib/cuda/runtime/event.c \
	lib/cuda/runtime/lanes.c \
	lib/cuda/runtime/lanes.h \
	lib/cuda/runtime/lifetime/collect.c \
	lib/cuda/runtime/lifetime/collect.h \
	lib/cuda/runtime/lifetime/graph_memory.c \
	lib/cuda/runtime/lifetime/graph_memory.h \
	lib/cuda/runtime/lifetime/handles.c \
	lib/cuda/runtime/lifetime/handles.h \
	lib/cuda/runtime/lifetime/marks.c \
	lib/cuda/runtime/lifetime/marks.h \
	lib/cuda/runtime/lifetime/retired.c \
	lib/cuda/runtime/lifetime/retired.h \
	lib/cuda/runtime/lifetime/temporary.c \
	lib/cuda/runtime/lifetime/temporary.h \
	lib/cuda/runtime/object.c \
	lib/cuda/runtime/object.h \
	lib/cuda/runtime/pointer.c \
	lib/cuda/runtime/pointer.h \
	lib/cuda/runtime/preload.c \
	lib/cuda/runtime/result.c \
	lib/cuda/runtime/scope.c \
	lib/cuda/runtime/stream.c

# The library records no path into the tree. Until it is installed, Libtool's wrappers put .libs on
# the library path, so a link there leads the command to an NVRTC that tools/setup fetched.
if NVRTC_IN_TREE
BUILT_SOURCES += link-nvrtc
endif
.PHONY: link-nvrtc
link-nvrtc:
	@$(MKDIR_P) .libs && ln -sf '$(NVRTC)' .libs/
