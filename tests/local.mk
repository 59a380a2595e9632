# How tests are run, and those that need no GPU.

# Folders of test data that is not ours to ship. The tests that read them skip without them.
TEXSURF_TEST_FILES ?= $(realpath ../extra/files)
TEXSURF_RECORDED ?= $(realpath ../extra/recorded)

TOOLS_ENVIRONMENT = srcdir='$(abs_srcdir)' builddir='$(abs_builddir)' CC='$(CC)' CXX='$(CXX)'
AM_TESTS_ENVIRONMENT = \
	export $(TOOLS_ENVIRONMENT) PYTHON='$(PYTHON)' NVRTC='$(NVRTC)' \
		CUDA_ROOT='$(CUDA_ROOT)' CUDA_CPPFLAGS='$(CUDA_CPPFLAGS)' \
		CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
		TEXSURF='$(abs_builddir)/$(filter %texsurf$(EXEEXT),$(bin_PROGRAMS))' \
		PYTHONDONTWRITEBYTECODE=1 \
		$(foreach name,REQUIRE_GPU TEXSURF_TEST_FILES TEXSURF_RECORDED, \
			$(if $($(name)),$(name)='$($(name))'));

TEST_EXTENSIONS = .py .sh
SH_LOG_COMPILER = $(SHELL)
if HAVE_PYTHON
PY_LOG_COMPILER = $(PYTHON)
else
PY_LOG_COMPILER = $(SHELL) -c 'echo "skipped: configure found no python3"; exit 77'
endif

# As a built source, this speaks before the compiler can complain of check.h.
if !HAVE_CHECK
BUILT_SOURCES += need-check
endif
.PHONY: need-check
need-check:
	@if test -n '$(filter %check,$(MAKECMDGOALS))'; then \
		echo 'The tests need Check, which configure did not find. Install it' \
			'(on Debian or Ubuntu: apt-get install check), and run configure again.' >&2; \
		exit 1; \
	fi

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/driver.c \
	tests/support/driver.h \
	tests/support/gpu.c \
	tests/support/gpu.h \
	tests/support/probes.c \
	tests/support/probes.h \
	tests/support/random.c \
	tests/support/runner.c \
	tests/support/tensor.h \
	tests/support/test.h
TEST_LIBS = tests/libsupport.la libtexsurf-internal.la $(CHECK_LIBS) -lm
PUBLIC_LIBS = libtexsurf.la -lm

# Seeded descriptors, which one test puts to the driver and another to a record of its verdicts.
verdict_sources = \
	tests/verdicts/draw.h \
	tests/verdicts/draw_array.c \
	tests/verdicts/draw_copy.c \
	tests/verdicts/draw_own.c \
	tests/verdicts/draw_texture.c \
	tests/verdicts/known.c \
	tests/verdicts/known.h \
	tests/verdicts/record.c \
	tests/verdicts/record.h \
	tests/verdicts/tally.c \
	tests/verdicts/tally.h \
	tests/verdicts/trial.c \
	tests/verdicts/trial.h \
	tests/verdicts/trial_check.c

check_PROGRAMS += tests/core/test-core
TESTS += tests/core/test-core
tests_core_test_core_LDADD = $(TEST_LIBS)
tests_core_test_core_SOURCES = \
	$(verdict_sources) \
	tests/core/abi.c \
	tests/core/check_array.c \
	tests/core/check_memory.c \
	tests/core/check_texture.c \
	tests/core/errors.c \
	tests/core/formats.c \
	tests/core/layout.c \
	tests/core/overflow.c \
	tests/core/profile.c \
	tests/core/raw.c \
	tests/core/region.c \
	tests/core/replay.c \
	tests/core/small_desc.h \
	tests/core/span.c \
	tests/core/tensors.c \
	tests/support/main.c

check_PROGRAMS += tests/core/dlpack-upstream
TESTS += tests/core/dlpack-upstream
tests_core_dlpack_upstream_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/host/test-host
TESTS += tests/host/test-host
tests_host_test_host_LDADD = $(TEST_LIBS)
tests_host_test_host_SOURCES = \
	tests/host/image.c \
	tests/host/mips.c \
	tests/host/regions.c \
	tests/host/texels.c \
	tests/host/texels.h \
	tests/support/main.c

known_samples = tests/sampling/known.c tests/sampling/known.h

check_PROGRAMS += tests/sampling/test-twin
TESTS += tests/sampling/test-twin
THREAD_TESTS += tests/sampling/test-twin
tests_sampling_test_twin_LDADD = $(TEST_LIBS)
tests_sampling_test_twin_SOURCES = \
	$(known_samples) \
	tests/host/texels.c \
	tests/host/texels.h \
	tests/sampling/on_cpu.c \
	tests/sampling/twin.c \
	tests/support/main.c

block_corpus = tests/convert/corpus.c tests/convert/corpus.h tests/host/texels.c \
	tests/host/texels.h

check_PROGRAMS += tests/convert/test-convert
TESTS += tests/convert/test-convert
tests_convert_test_convert_LDADD = $(TEST_LIBS)
tests_convert_test_convert_SOURCES = \
	$(block_corpus) \
	tests/convert/blocks.c \
	tests/convert/notes.h \
	tests/convert/sheets.c \
	tests/convert/values.c \
	tests/support/main.c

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

file_test_support = tests/convert/notes.h tests/files/common.c tests/files/common.h \
	tests/host/texels.c tests/host/texels.h
file_manifest = tests/files/manifest.c tests/files/manifest.h
FILE_TEST_LIBS = tests/libsupport.la libtexsurf-file.la libtexsurf.la $(FILE_DEPS_LIBS) \
	$(CHECK_LIBS) -lm

if BUILD_FILE
check_PROGRAMS += tests/files/test-files tests/files/test-public
TESTS += tests/files/test-files tests/files/test-public
endif

tests_files_test_files_LDADD = $(FILE_TEST_LIBS)
tests_files_test_files_SOURCES = \
	$(file_test_support) \
	tests/files/codes.h \
	tests/files/damage.c \
	tests/files/dds.c \
	tests/files/input.c \
	tests/files/ktx2.c \
	tests/files/npy.c \
	tests/files/output.c \
	tests/files/round_trip.c \
	tests/files/stack.c \
	tests/fuzz/probe.c \
	tests/fuzz/probe.h \
	tests/support/main.c

tests_files_test_public_LDADD = $(FILE_TEST_LIBS)
tests_files_test_public_SOURCES = $(file_test_support) $(file_manifest) tests/files/public.c \
	tests/support/main.c

EXTRA_PROGRAMS += tests/files/measure
tests_files_measure_LDADD = libtexsurf-file.la libtexsurf.la
CLEANFILES += tests/files/measure$(EXEEXT)

# The command again, with a twin that is compiled in ways that a user might choose.
TWIN_FLAGS_slow = -O0 -funsigned-char
TWIN_FLAGS_fast = -O3 -ffast-math -ffp-contract=fast $(if $(filter x86_64,$(host_cpu)),-march=native)
twin_builds = tests/sampling/texsurf-slow tests/sampling/texsurf-fast
twin_parts = bc6h bc7 border bptc cube fetch filter footprint mips quick reciprocal s3tc sample unit

$(twin_builds): tests/sampling/texsurf-%: libtexsurf-internal.la texsurf$(EXEEXT)
	$(AM_V_CC)$(MKDIR_P) $(@D) && for part in $(twin_parts); do \
		$(COMPILE) $(TWIN_FLAGS_$*) -c -o $@-$$part.o $(srcdir)/lib/host/$$part.c || exit; done
	$(AM_V_CCLD)$(LINK) $(texsurf_OBJECTS) $(twin_parts:%=$@-%.o) libtexsurf-internal.la \
		$(texsurf_LDADD) $(LIBS)
CLEANFILES += $(twin_builds)

if BUILD_COMMAND
check_DATA = $(twin_builds)
check_PROGRAMS += tests/trace/rehearsal
TESTS += \
	tests/command/anywhere.py \
	tests/command/flags.py \
	tests/command/recorded.py \
	tests/command/scipy_cpu.py \
	tests/files/peers.py
endif
tests_trace_rehearsal_SOURCES = tests/trace/rehearsal.c tools/trace/wire.c

# Callers in other languages, on a GPU too. They link the library that users get.
AM_CXXFLAGS = -std=c++17 -Wall -Wextra -Wpedantic
CXX_CALLERS = tests/callers/cxx-host tests/callers/cxx-gpu
tests_callers_cxx_host_SOURCES = tests/callers/cxx-host.cpp tests/callers/caller.hpp
tests_callers_cxx_host_LDADD = $(PUBLIC_LIBS)
tests_callers_cxx_gpu_SOURCES = tests/callers/cxx-gpu.cpp tests/callers/caller.hpp
tests_callers_cxx_gpu_LDADD = $(PUBLIC_LIBS)

CTYPES_CALLERS = tests/callers/ctypes-host.py tests/callers/ctypes-gpu.py
check_PROGRAMS += $(CXX_CALLERS)
TESTS += $(CXX_CALLERS)
if SHARED_LIBRARIES
TESTS += $(CTYPES_CALLERS)
endif

EXTRA_DIST += \
	tests/callers/binding.py \
	tests/callers/ctypes-gpu.py \
	tests/callers/ctypes-host.py \
	tests/command/anywhere.py \
	tests/command/check_tests.py \
	tests/command/convert_tests.py \
	tests/command/dump_tests.py \
	tests/command/files.py \
	tests/command/flags.py \
	tests/command/gpu.py \
	tests/command/harness.py \
	tests/command/mips_tests.py \
	tests/command/recorded.py \
	tests/command/resample_tests.py \
	tests/command/run_gpu.py \
	tests/command/run_tests.py \
	tests/command/sample_tests.py \
	tests/command/scipy_cases.py \
	tests/command/scipy_cpu.py \
	tests/command/scipy_gpu.py \
	tests/command/trace-gpu.py \
	tests/command/trace_tests.py \
	tests/command/usage_tests.py \
	tests/command/verify_tests.py \
	tests/core/rules-page.sh \
	tests/docs/compile.sh \
	tests/docs/context.h \
	tests/files/peers.py \
	tests/hosts/common.sh \
	tests/hosts/cudart.sh \
	tests/hosts/cupy.sh \
	tests/hosts/driver.sh \
	tests/hosts/opengl.sh \
	tests/hosts/torch.sh \
	tests/kernels/compilers.sh \
	tests/kernels/corpus/by_hand.ptx \
	tests/kernels/corpus/common.cuh \
	tests/kernels/corpus/flows.cu \
	tests/kernels/corpus/header.cu \
	tests/kernels/corpus/intrinsics.cu \
	tests/sampling/h100.json \
	tests/sampling/one-bit-off.json \
	tests/trace/cupy-program.py \
	tests/trace/driver-program.c \
	tests/trace/runtime-program.c \
	tests/verdicts/h100.txt
