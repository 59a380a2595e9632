texsurf_SOURCES += \
	tools/bench.c \
	tools/bench.h \
	tools/bench_copy.c \
	tools/bench_driver.def \
	tools/bench_measure.c \
	tools/bench_mips.c \
	tools/bench_rows.def
nodist_texsurf_SOURCES = tools/bench_ptx.c
CLEANFILES += tools/bench_ptx.c
MAINTAINERCLEANFILES += tools/bench_halve.ptx
EXTRA_DIST += tools/bench_halve.cu tools/bench_halve.ptx

tools/bench_ptx.c: tools/bench_halve.ptx tools/build/embed.sh
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(SHELL) $(srcdir)/tools/build/embed.sh bench_ptx tools/ $< >$@.tmp && mv $@.tmp $@
