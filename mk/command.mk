bin_PROGRAMS += texsurf
texsurf_LDADD = libtexsurf.la $(JANSSON_LIBS) -lm
texsurf_SOURCES = \
	tools/cli/command.h \
	tools/cli/descriptor.c \
	tools/cli/descriptor.h \
	tools/cli/device.h \
	tools/cli/files.h \
	tools/cli/help.c \
	tools/cli/message.c \
	tools/cli/message.h \
	tools/cli/options.c \
	tools/cli/options.h \
	tools/cli/sampler.c \
	tools/cli/sampler.h \
	tools/cli/values.c \
	tools/cli/values.h \
	tools/commands.def \
	tools/main.c
