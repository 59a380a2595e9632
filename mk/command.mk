bin_PROGRAMS += texsurf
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
	tools/cli/message.c \
	tools/cli/message.h \
	tools/cli/options.c \
	tools/cli/options.h \
	tools/cli/output.c \
	tools/cli/output.h \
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
