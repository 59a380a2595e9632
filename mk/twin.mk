libtexsurf_internal_la_SOURCES += \
	lib/host/axis.h \
	lib/host/border.c \
	lib/host/border.h \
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
	lib/host/metadata.c \
	lib/host/mips.c \
	lib/host/pack.c \
	lib/host/pack.h \
	lib/host/quick.c \
	lib/host/quick.h \
	lib/host/reciprocal.c \
	lib/host/reciprocal.h \
	lib/host/regions.c \
	lib/host/sample.c \
	lib/host/stored.h \
	lib/host/strided.c \
	lib/host/strided.h \
	lib/host/unit.c \
	lib/host/unit.h

texsurf_SOURCES += \
	tools/verify.c \
	tools/verify/answers.c \
	tools/verify/answers.h \
	tools/verify/case.c \
	tools/verify/case.h \
	tools/verify/classes.c \
	tools/verify/classes.h \
	tools/verify/random.h \
	tools/verify/recording.c \
	tools/verify/recording.h \
	tools/verify/rows.c \
	tools/verify/texels.c
EXTRA_DIST += tools/twin-speed.py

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

check_PROGRAMS += tests/sampling/test-twin tests/gpu/test-sampling
TESTS += tests/sampling/test-twin tests/gpu/test-sampling
THREAD_TESTS += tests/sampling/test-twin
tests_sampling_test_twin_LDADD = $(TEST_LIBS)
tests_sampling_test_twin_SOURCES = \
	$(known_samples) \
	tests/host/texels.c \
	tests/host/texels.h \
	tests/sampling/on_cpu.c \
	tests/sampling/twin.c \
	tests/support/main.c
tests_gpu_test_sampling_LDADD = $(TEST_LIBS)
tests_gpu_test_sampling_SOURCES = $(known_samples) tests/sampling/on_gpu.c tests/support/gpu_main.c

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

if BUILD_COMMAND
check_DATA = $(twin_builds)
TESTS += tests/command/flags.py tests/command/recorded.py
endif
CLEANFILES += $(twin_builds)
EXTRA_DIST += \
	docs/sampling.md \
	tests/command/flags.py \
	tests/command/recorded.py \
	tests/command/verify_tests.py \
	tests/sampling/h100.json \
	tests/sampling/one-bit-off.json
