pkginclude_HEADERS += lib/include/texsurf/check_raw.h

libtexsurf_internal_la_SOURCES += \
	lib/core/check.c \
	lib/core/check_array.c \
	lib/core/check_array.h \
	lib/core/check_chain.c \
	lib/core/check_memory_texture.c \
	lib/core/check_sampler.c \
	lib/core/check_texture.c \
	lib/core/check_texture.h \
	lib/core/check_view.c \
	lib/core/checks.h \
	lib/core/driver_array.c \
	lib/core/driver_formats.def \
	lib/core/driver_terms.h \
	lib/core/raw.h \
	lib/core/raw_array.c \
	lib/core/raw_copy.c \
	lib/core/raw_format.c \
	lib/core/raw_sampler.c \
	lib/core/raw_storage.c \
	lib/core/raw_texture.c \
	lib/core/raw_view.c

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

check_PROGRAMS += tests/core/core tests/gpu/checks/checks
TESTS += tests/core/core tests/gpu/checks/checks
tests_core_core_LDADD = $(TEST_LIBS)
tests_core_core_SOURCES = tests/support/main.c $(verdict_sources) \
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
	tests/core/span.c
tests_gpu_checks_checks_LDADD = $(TEST_LIBS)
tests_gpu_checks_checks_SOURCES = tests/support/gpu_main.c $(verdict_sources) \
	tests/gpu/checks/ask.h \
	tests/gpu/checks/ask_driver.c \
	tests/gpu/checks/ask_library.c \
	tests/gpu/checks/chains.c \
	tests/gpu/checks/compare.c \
	tests/gpu/checks/layers.c \
	tests/gpu/checks/origins.c

check_PROGRAMS += tools/build/rules-page
tools_build_rules_page_LDADD = libtexsurf-internal.la
EXTRA_DIST += docs/checking.md docs/rules.md tests/core/rules-page.sh tests/verdicts/h100.txt

.PHONY: update-rules
update-rules: tools/build/rules-page$(EXEEXT)
	tools/build/rules-page$(EXEEXT) >rules.md.tmp && mv rules.md.tmp $(srcdir)/docs/rules.md
