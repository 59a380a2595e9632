# The command, its tracing agent, and helpers.

if BUILD_COMMAND
bin_PROGRAMS += texsurf
endif
texsurf_LDADD = libtexsurf-file.la libtexsurf.la $(JANSSON_LIBS) -lm
texsurf_SOURCES = \
	tools/bench.c \
	tools/bench/bench.h \
	tools/bench/copy.c \
	tools/bench/driver.def \
	tools/bench/launch.c \
	tools/bench/measure.c \
	tools/bench/mips.c \
	tools/bench/resample.c \
	tools/bench/rows.def \
	tools/check.c \
	tools/cli/command.h \
	tools/cli/descriptor.c \
	tools/cli/descriptor.h \
	tools/cli/device.c \
	tools/cli/device.h \
	tools/cli/files.h \
	tools/cli/help.c \
	tools/cli/load.c \
	tools/cli/manual.c \
	tools/cli/message.c \
	tools/cli/message.h \
	tools/cli/options.c \
	tools/cli/options.h \
	tools/cli/output.c \
	tools/cli/output.h \
	tools/cli/part.c \
	tools/cli/profile.c \
	tools/cli/profile.h \
	tools/cli/progress.c \
	tools/cli/progress.h \
	tools/cli/resampler.c \
	tools/cli/resampler.h \
	tools/cli/sampler.c \
	tools/cli/sampler.h \
	tools/cli/save.c \
	tools/cli/values.c \
	tools/cli/values.h \
	tools/commands.def \
	tools/convert.c \
	tools/describe.c \
	tools/describe.h \
	tools/devices.c \
	tools/dump.c \
	tools/main.c \
	tools/mips.c \
	tools/resample.c \
	tools/run.c \
	tools/run/argument.c \
	tools/run/argument.h \
	tools/run/binding.c \
	tools/run/code.c \
	tools/run/code.h \
	tools/run/dump.c \
	tools/run/dump.h \
	tools/run/numbers.c \
	tools/run/numbers.h \
	tools/sample.c \
	tools/trace.c \
	tools/trace/call.c \
	tools/trace/call.h \
	tools/trace/fields.c \
	tools/trace/fields.h \
	tools/trace/ledger.c \
	tools/trace/ledger.h \
	tools/trace/program.c \
	tools/trace/program.h \
	tools/trace/watch.c \
	tools/trace/watch.h \
	tools/trace/show.c \
	tools/trace/show.h \
	tools/trace/wire.h \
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

BENCH_PTX = tools/bench/halve.ptx tools/bench/rotate.ptx
nodist_texsurf_SOURCES = tools/bench/embedded.c
CLEANFILES += tools/bench/embedded.c
MAINTAINERCLEANFILES += $(BENCH_PTX)
EXTRA_DIST += $(BENCH_PTX) $(BENCH_PTX:.ptx=.cu)

tools/bench/embedded.c: $(BENCH_PTX) tools/build/embed.sh
	$(call embed,bench_ptx,bench/)

# The agent is a program to Automake, so that it is built without shared libraries too.
agentexecdir = $(pkglibdir)
if HAVE_CUPTI
agentexec_PROGRAMS = tools/trace/trace-agent.so
endif
tools_trace_trace_agent_so_CPPFLAGS = $(AM_CPPFLAGS) $(CUPTI_CPPFLAGS)
tools_trace_trace_agent_so_CFLAGS = $(AM_CFLAGS) -fPIC
tools_trace_trace_agent_so_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,nodelete -o $@
tools_trace_trace_agent_so_SOURCES = \
	tools/trace/agent.c \
	tools/trace/agent.h \
	tools/trace/agent_driver.c \
	tools/trace/agent_runtime.c \
	tools/trace/wire.c

# The picture that tools/setup runs the main job on.
EXTRA_PROGRAMS += tools/build/test-picture
tools_build_test_picture_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)
CLEANFILES += tools/build/test-picture$(EXEEXT) picture.png sheet.png
picture.png: tools/build/test-picture$(EXEEXT)
	$(AM_V_GEN)tools/build/test-picture$(EXEEXT) $@

EXTRA_DIST += \
	tools/bench-chart.py \
	tools/build/embed.sh \
	tools/build/find-cuda \
	tools/build/linters.txt \
	tools/build/nvidia-packages.txt \
	tools/compare-peers.py \
	tools/lint \
	tools/setup \
	tools/twin-speed.py
