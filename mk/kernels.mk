pkginclude_HEADERS += \
	lib/include/texsurf/launch.h \
	lib/include/texsurf/program.h \
	lib/include/texsurf/ptx.h \
	lib/include/texsurf/signature.h

libtexsurf_internal_la_SOURCES += \
	lib/core/binding.c \
	lib/core/binding.h \
	lib/core/code_kind.c \
	lib/core/launch.h \
	lib/core/launch_args.c \
	lib/core/launch_shape.c \
	lib/core/names.c \
	lib/core/names.h \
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
	lib/core/signature.c \
	lib/core/signature.h \
	lib/cuda/argument.c \
	lib/cuda/copy_host.c \
	lib/cuda/jit.c \
	lib/cuda/jit.h \
	lib/cuda/kernel.c \
	lib/cuda/last_launch.c \
	lib/cuda/last_launch.h \
	lib/cuda/launch.c \
	lib/cuda/module.c \
	lib/cuda/module.h \
	lib/cuda/nvrtc.c \
	lib/cuda/nvrtc.def \
	lib/cuda/nvrtc.h \
	lib/cuda/program.c \
	lib/cuda/program.h \
	lib/cuda/program_options.c \
	lib/cuda/whole_file.c \
	lib/cuda/whole_file.h

# The device header, installed and built in for NVRTC.
DEVICE_PARTS = \
	ptx/texsurf/device/filter.cuh \
	ptx/texsurf/device/format.cuh \
	ptx/texsurf/device/surface.cuh \
	ptx/texsurf/device/texture.cuh \
	ptx/texsurf/device/value.cuh
KERNEL_INCLUDES += ptx/texsurf/device.cuh $(DEVICE_PARTS)
deviceinclude_HEADERS += $(DEVICE_PARTS)

ptx/device_headers.c: ptx/texsurf/device.cuh ptx/texsurf/texel.h $(RAW_INCLUDES) $(DEVICE_PARTS) \
		tools/build/embed.sh
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(SHELL) $(srcdir)/tools/build/embed.sh txs_device_headers ptx/ $(filter-out %.sh,$^) >$@.tmp && \
	mv $@.tmp $@

nodist_libtexsurf_internal_la_SOURCES += ptx/device_headers.c
CLEANFILES += ptx/device_headers.c

texsurf_SOURCES += \
	tools/bench_launch.c \
	tools/run.c \
	tools/run/argument.c \
	tools/run/argument.h \
	tools/run/binding.c \
	tools/run/code.c \
	tools/run/code.h \
	tools/run/dump.c \
	tools/run/dump.h \
	tools/run/numbers.c \
	tools/run/numbers.h

kernel_corpus = tests/kernels/corpus.c tests/kernels/corpus.h

check_PROGRAMS += tests/kernels/test-compiled
TESTS += tests/kernels/test-compiled tests/kernels/compilers.sh
tests_kernels_test_compiled_LDADD = $(TEST_LIBS)
tests_kernels_test_compiled_SOURCES = \
	$(kernel_corpus) \
	tests/kernels/compiler_main.c \
	tests/kernels/programs.c \
	tests/kernels/verdicts.c

check_PROGRAMS += tests/kernels/test-kernels
TESTS += tests/kernels/test-kernels
tests_kernels_test_kernels_LDADD = $(TEST_LIBS)
tests_kernels_test_kernels_SOURCES = \
	$(kernel_corpus) \
	tests/kernels/checks.c \
	tests/kernels/following.c \
	tests/fuzz/ptx.c \
	tests/fuzz/ptx.h \
	tests/kernels/reader.c \
	tests/support/main.c

if BUILD_COMMAND
TESTS += tests/command/run_gpu.py
endif

check_PROGRAMS += tests/gpu/test-kernels
TESTS += tests/gpu/test-kernels
tests_gpu_test_kernels_LDADD = $(TEST_LIBS)
tests_gpu_test_kernels_SOURCES = \
	$(kernel_corpus) \
	tests/gpu/kernels/corpus.c \
	tests/gpu/kernels/filters.c \
	tests/gpu/kernels/formats.c \
	tests/gpu/kernels/launches.c \
	tests/gpu/kernels/modules.c \
	tests/gpu/kernels/shapes.c \
	tests/gpu/kernels/subject.c \
	tests/gpu/kernels/subject.h \
	tests/support/gpu_main.c

EXTRA_DIST += \
	docs/examples/blur.cu \
	docs/kernels.md \
	tests/command/run_gpu.py \
	tests/command/run_tests.py \
	tests/kernels/compilers.sh \
	tests/kernels/corpus/by_hand.ptx \
	tests/kernels/corpus/common.cuh \
	tests/kernels/corpus/flows.cu \
	tests/kernels/corpus/header.cu \
	tests/kernels/corpus/intrinsics.cu

FUZZED_PTX = tests/fuzz/ptx.c $(libtexsurf_errors_la_SOURCES) \
	$(filter lib/core/ptx/%,$(libtexsurf_internal_la_SOURCES)) \
	$(patsubst %,lib/core/%.c,binding code_kind names report rules signature)

fuzz/ptx: $(patsubst %.c,fuzz/%.fuzz-o,$(filter %.c,$(FUZZED_PTX)))
	$(FUZZ_COMPILE) -fsanitize=fuzzer -o $@ $^ -lm

.PHONY: fuzz-ptx
fuzz: fuzz-ptx
fuzz-ptx: fuzz/ptx
	$(MKDIR_P) $<-corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=20 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=$<- $<-corpus $(srcdir)/tests/kernels/corpus
