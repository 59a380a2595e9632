# The command, its tracing agent, and helpers.

if BUILD_COMMAND
bin_PROGRAMS += texsurf
endif
texsurf_LDADD = libtexsurf-file.la libtexsurf.la $(FILE_TYPES_LDFLAGS) $(JANSSON_LIBS) -lm
texsurf_SOURCES = \
	tools/bench/bench.h \
	tools/bench/callers.c \
	tools/bench/calls.c \
	tools/bench/catalogue.c \
	tools/bench/copy.c \
	tools/bench/data.c \
	tools/bench/device.c \
	tools/bench/driver.def \
	tools/bench/frames.c \
	tools/bench/measure.c \
	tools/bench/mips.c \
	tools/bench/report.c \
	tools/bench/report.h \
	tools/bench/resample.c \
	tools/bench/row.c \
	tools/bench/row.h \
	tools/bench/streamed.c \
	tools/bench/tiles.c \
	tools/cli/command.h \
	tools/cli/descriptor.c \
	tools/cli/descriptor.h \
	tools/cli/device.c \
	tools/cli/device.h \
	tools/cli/files.h \
	tools/cli/load.c \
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
	tools/cli/sampler.c \
	tools/cli/sampler.h \
	tools/cli/save.c \
	tools/cli/values.c \
	tools/cli/values.h \
	tools/cli/video.c \
	tools/cli/video.h \
	tools/commands/bench.c \
	tools/commands/check.c \
	tools/commands/commands.def \
	tools/commands/convert.c \
	tools/commands/describe.c \
	tools/commands/describe.h \
	tools/commands/devices.c \
	tools/commands/dump.c \
	tools/commands/geometry.c \
	tools/commands/geometry.h \
	tools/commands/meaning.c \
	tools/commands/meaning.h \
	tools/commands/mips.c \
	tools/commands/resample.c \
	tools/commands/resampler.c \
	tools/commands/resampler.h \
	tools/commands/rules.c \
	tools/commands/run.c \
	tools/commands/sample.c \
	tools/commands/trace.c \
	tools/commands/verify.c \
	tools/help/completion.c \
	tools/help/help.c \
	tools/help/help.h \
	tools/help/manual.c \
	tools/main.c \
	tools/run/argument.c \
	tools/run/argument.h \
	tools/run/binding.c \
	tools/run/code.c \
	tools/run/code.h \
	tools/run/dump.c \
	tools/run/dump.h \
	tools/run/numbers.c \
	tools/run/numbers.h \
	tools/trace/call.c \
	tools/trace/call.h \
	tools/trace/fields.c \
	tools/trace/fields.h \
	tools/trace/ledger.c \
	tools/trace/ledger.h \
	tools/trace/program.c \
	tools/trace/program.h \
	tools/trace/repeats.c \
	tools/trace/repeats.h \
	tools/trace/show.c \
	tools/trace/show.h \
	tools/trace/watch.c \
	tools/trace/watch.h \
	tools/trace/wire.h \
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

BENCH_PTX = tools/bench/baselines.ptx tools/bench/data.ptx
nodist_texsurf_SOURCES = tools/bench/embedded.c
CLEANFILES += tools/bench/embedded.c
MAINTAINERCLEANFILES += $(BENCH_PTX)
EXTRA_DIST += $(BENCH_PTX) $(BENCH_PTX:.ptx=.cu)

tools/bench/embedded.c: $(BENCH_PTX) tools/dev/embed.sh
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
EXTRA_PROGRAMS += tools/dev/test-picture
tools_dev_test_picture_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)
CLEANFILES += tools/dev/test-picture$(EXEEXT) picture.png sheet.png
picture.png: tools/dev/test-picture$(EXEEXT)
	$(AM_V_GEN)tools/dev/test-picture$(EXEEXT) $@

EXTRA_DIST += \
	tools/dev/bench-chart.py \
	tools/dev/embed.sh \
	tools/dev/find-cuda \
	tools/dev/linters.txt \
	tools/dev/nvidia-packages.txt \
	tools/dev/compare-peers.py \
	tools/dev/lint \
	tools/dev/peers/__init__.py \
	tools/dev/peers/device.py \
	tools/dev/peers/measure.py \
	tools/dev/peers/npp.py \
	tools/dev/peers/report.py \
	tools/dev/peers/rows.py \
	tools/dev/peers/tasks.py \
	tools/dev/peers/tomography.py \
	tools/setup \
	tools/dev/python-speed.py \
	tools/dev/scipy-suite.py \
	tools/dev/twin-speed.py
