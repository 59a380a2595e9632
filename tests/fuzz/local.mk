# Fuzzers, which need clang whatever CC is, and so have objects of their own under fuzz/.
FUZZ_CC = clang
FUZZ_SECONDS = 60
FUZZ_TYPES = $(shell awk -F ', ' '/^TXS_FILE_TYPE/ { print $$2 }' $(srcdir)/lib/file/types.def)
FUZZ_COMPILE = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(FUZZ_CC) $(DEFS) $(AM_CPPFLAGS) $(AM_CFLAGS) \
	-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZED_FILES = tests/fuzz/probe.c $(libtexsurf_file_la_SOURCES) $(libtexsurf_common_la_SOURCES) \
	$(filter lib/core/% lib/host/%,$(libtexsurf_internal_la_SOURCES))
FUZZ_OBJECTS = $(patsubst %.c,fuzz/%.fuzz-o,$(filter %.c,$(FUZZED_FILES))) \
	$(patsubst %.cpp,fuzz/%.fuzz-o,$(filter %.cpp,$(libtexsurf_exr_la_SOURCES)))

fuzz/%.fuzz-o: %.c $(filter-out %.c,$(FUZZED_FILES))
	$(FUZZ_COMPILE) -c -o $@ $<

fuzz/%.fuzz-o: %.cpp
	$(subst -std=c11,-std=c++17,$(FUZZ_COMPILE)) -c -o $@ $<

fuzz/objects.a: $(FUZZ_OBJECTS)
	$(AM_V_AR)rm -f $@ && $(AR) qc $@ $^

$(FUZZ_TYPES:%=fuzz/%): fuzz/%: tests/fuzz/target.c fuzz/objects.a
	$(FUZZ_COMPILE) -fsanitize=fuzzer -fsanitize-link-c++-runtime -DFUZZ_TYPE='"$*"' -o $@ $^ $(FILE_DEPS_LIBS) \
		$(FILE_TYPES_LIBS) $(FILE_TYPES_LDFLAGS) -lm

.PHONY: fuzz $(FUZZ_TYPES:%=fuzz-%)
fuzz: $(FUZZ_TYPES:%=fuzz-%)
$(FUZZ_TYPES:%=fuzz-%): fuzz-%: fuzz/%
	$(MKDIR_P) $<-corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -malloc_limit_mb=256 -timeout=20 \
		-verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=$<- $<-corpus $(wildcard $(TEXSURF_TEST_FILES:%=%/$*))

mostlyclean-local:
	rm -rf fuzz

EXTRA_DIST += tests/fuzz/target.c

FUZZED_PTX = tests/fuzz/ptx.c $(libtexsurf_common_la_SOURCES) \
	$(filter lib/core/ptx/% lib/core/binary/%,$(libtexsurf_internal_la_SOURCES)) \
	$(patsubst %,lib/core/base/%.c,report rules vector)

fuzz/ptx: $(patsubst %.c,fuzz/%.fuzz-o,$(filter %.c,$(FUZZED_PTX)))
	$(FUZZ_COMPILE) -fsanitize=fuzzer -o $@ $^ -lm

.PHONY: fuzz-ptx
fuzz: fuzz-ptx
fuzz-ptx: fuzz/ptx
	$(MKDIR_P) $<-corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=20 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=$<- $<-corpus $(srcdir)/tests/core/ptx/corpus \
		$(srcdir)/tests/core/binary/samples
