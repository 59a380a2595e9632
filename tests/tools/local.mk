# Tests of the command.

# The command again, with a twin that is compiled in ways that a user might choose.
TWIN_FLAGS_slow = -O0 -funsigned-char
TWIN_FLAGS_fast = -O3 -ffast-math -ffp-contract=fast $(if $(filter x86_64,$(host_cpu)),-march=native)
twin_builds = tests/host/sampler/texsurf-slow tests/host/sampler/texsurf-fast
twin_parts = $(addprefix blocks/,bc6h bc7 bptc s3tc) resample/mips \
	$(addprefix sampler/,border cube fetch filter footprint fused reciprocal sample state) \
	$(addprefix sampler/gradient/,anisotropy gradient)

$(twin_builds): tests/host/sampler/texsurf-%: libtexsurf-internal.la texsurf$(EXEEXT)
	$(AM_V_CC)$(MKDIR_P) $(@D) && for part in $(twin_parts); do \
		$(COMPILE) $(TWIN_FLAGS_$*) -c -o $@-$${part##*/}.o $(srcdir)/lib/host/$$part.c || exit; \
	done
	$(AM_V_CCLD)$(LINK) $(texsurf_OBJECTS) $(patsubst %,$@-%.o,$(notdir $(twin_parts))) \
		libtexsurf-internal.la $(texsurf_LDADD) $(LIBS)
CLEANFILES += $(twin_builds) tests/host/sampler/.libs/*texsurf-*

if BUILD_COMMAND
check_DATA += $(twin_builds) $(DOUBLE)
check_PROGRAMS += tests/tools/trace/rehearsal
TESTS += \
	tests/tools/commands/anywhere.py \
	tests/tools/commands/flags.py \
	tests/tools/commands/recorded.py \
	tests/tools/commands/scipy_cpu.py
endif
tests_tools_trace_rehearsal_SOURCES = tests/tools/trace/rehearsal.c tools/trace/wire.c

# These need a GPU.
if BUILD_COMMAND
TESTS += \
	tests/tools/commands/bench_gpu.py \
	tests/tools/commands/gpu.py \
	tests/tools/commands/run_gpu.py \
	tests/tools/commands/scipy_gpu.py \
	tests/tools/commands/trace_gpu.py
endif

EXTRA_DIST += \
	tests/tools/commands/anywhere.py \
	tests/tools/commands/bench_gpu.py \
	tests/tools/commands/bench_tests.py \
	tests/tools/commands/check_tests.py \
	tests/tools/commands/convert_tests.py \
	tests/tools/commands/coords_tests.py \
	tests/tools/commands/dump_tests.py \
	tests/tools/commands/files.py \
	tests/tools/commands/flags.py \
	tests/tools/commands/gpu.py \
	tests/tools/commands/harness.py \
	tests/tools/commands/large_tests.py \
	tests/tools/commands/meaning_tests.py \
	tests/tools/commands/mips_tests.py \
	tests/tools/commands/picture_tests.py \
	tests/tools/commands/recorded.py \
	tests/tools/commands/resample_tests.py \
	tests/tools/commands/run_gpu.py \
	tests/tools/commands/run_tests.py \
	tests/tools/commands/sample_tests.py \
	tests/tools/commands/scipy_cases.py \
	tests/tools/commands/scipy_cpu.py \
	tests/tools/commands/scipy_gpu.py \
	tests/tools/commands/trace_gpu.py \
	tests/tools/commands/trace_tests.py \
	tests/tools/commands/usage_tests.py \
	tests/tools/commands/verify_tests.py \
	tests/tools/trace/cupy-program.py \
	tests/tools/trace/driver-program.c \
	tests/tools/trace/runtime-program.c
