if BUILD_COMMAND
bin_PROGRAMS += texsurf
endif
texsurf_LDADD = libtexsurf-file.la libtexsurf.la $(JANSSON_LIBS) -lm
texsurf_SOURCES = \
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
	tools/sample.c

if BUILD_COMMAND
TESTS += tests/command/anywhere.py tests/command/gpu.py

# The command prints its own man page, from the text of its help.
if !CROSS_COMPILING
nodist_man1_MANS = docs/texsurf.1
CLEANFILES += docs/texsurf.1
docs/texsurf.1: texsurf$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ./texsurf$(EXEEXT) --man-page > $@.tmp && mv $@.tmp $@
endif
endif

EXTRA_DIST += \
	docs/command.md \
	tests/command/anywhere.py \
	tests/command/check_tests.py \
	tests/command/convert_tests.py \
	tests/command/dump_tests.py \
	tests/command/files.py \
	tests/command/gpu.py \
	tests/command/harness.py \
	tests/command/mips_tests.py \
	tests/command/sample_tests.py \
	tests/command/usage_tests.py
