pkgconfig_DATA = lib/texsurf.pc
if BUILD_FILE
pkgconfig_DATA += lib/texsurf-file.pc
endif

EXTRA_DIST += \
	docs/building.md \
	tools/build/find-cuda \
	tools/build/linters.txt \
	tools/build/nvidia-packages.txt \
	tools/lint \
	tools/setup

# The tarball must build without NVRTC, and has no folder of fetched packages to find cuda.h in.
AM_DISTCHECK_CONFIGURE_FLAGS = --with-cuda=$(CUDA_ROOT) --without-nvrtc

# What is left out of a build would be missing from its tarball.
dist-hook:
if !BUILD_COMMAND
	@echo 'A tarball needs a build of every part: configure without --disable-file' \
		'and --disable-command.' >&2; exit 1
endif

# The picture that tools/setup runs the main job on.
EXTRA_PROGRAMS += tools/build/test-picture
tools_build_test_picture_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)
CLEANFILES += tools/build/test-picture$(EXEEXT) picture.png sheet.png
picture.png: tools/build/test-picture$(EXEEXT)
	$(AM_V_GEN)tools/build/test-picture$(EXEEXT) $@

# Examples, and callers in other languages. They link the library that users get.

EXAMPLES = \
	docs/examples/backprojection \
	docs/examples/host-image \
	docs/examples/mipmapped-write \
	docs/examples/pitched \
	docs/examples/texture-arguments \
	docs/examples/volume
EXAMPLE_PTX = \
	docs/examples/backprojection.ptx \
	docs/examples/mipmapped-write.ptx \
	docs/examples/pitched.ptx \
	docs/examples/volume.ptx
PUBLIC_LIBS = libtexsurf.la -lm
docs_examples_backprojection_LDADD = $(PUBLIC_LIBS)
docs_examples_host_image_LDADD = $(PUBLIC_LIBS)
docs_examples_mipmapped_write_LDADD = $(PUBLIC_LIBS)
docs_examples_pitched_LDADD = $(PUBLIC_LIBS)
docs_examples_texture_arguments_LDADD = $(PUBLIC_LIBS)
docs_examples_volume_LDADD = $(PUBLIC_LIBS)

AM_CXXFLAGS = -std=c++17 -Wall -Wextra -Wpedantic
CXX_CALLERS = tests/callers/cxx-host tests/callers/cxx-gpu
tests_callers_cxx_host_SOURCES = tests/callers/cxx-host.cpp tests/callers/caller.hpp
tests_callers_cxx_host_LDADD = $(PUBLIC_LIBS)
tests_callers_cxx_gpu_SOURCES = tests/callers/cxx-gpu.cpp tests/callers/caller.hpp
tests_callers_cxx_gpu_LDADD = $(PUBLIC_LIBS)

CTYPES_CALLERS = tests/callers/ctypes-host.py tests/callers/ctypes-gpu.py

check_PROGRAMS += $(EXAMPLES) $(CXX_CALLERS)
dist_check_DATA = $(EXAMPLE_PTX)
TESTS += $(EXAMPLES) $(CXX_CALLERS)
if SHARED_LIBRARIES
TESTS += $(CTYPES_CALLERS)
endif
MAINTAINERCLEANFILES += $(EXAMPLE_PTX)
EXTRA_DIST += $(EXAMPLE_PTX:.ptx=.cu) $(CTYPES_CALLERS) \
	docs/examples/README.md \
	docs/examples/example.h \
	docs/examples/texture-arguments.ptx \
	tests/callers/binding.py

# The interface: its headers, its baseline and its reference

TESTS += tests/interface/headers.sh tests/interface/symbols.sh
EXTRA_DIST += \
	docs/Doxyfile \
	docs/reference.dox \
	tests/interface/baseline \
	tests/interface/constants.txt \
	tests/interface/headers.sh \
	tests/interface/installed.sh \
	tests/interface/libtexsurf-file.abi \
	tests/interface/libtexsurf.abi \
	tests/interface/symbols.sh

installcheck-local:
	@$(TOOLS_ENVIRONMENT) DESTDIR='$(DESTDIR)' bindir='$(bindir)' libdir='$(libdir)' \
		includedir='$(includedir)' mandir='$(mandir)' pkgconfigdir='$(pkgconfigdir)' \
		$(SHELL) $(srcdir)/tests/interface/installed.sh $(lib_LTLIBRARIES:.la=) $(bin_PROGRAMS)

BASELINE = $(TOOLS_ENVIRONMENT) srcdir='$(srcdir)' $(SHELL) $(srcdir)/tests/interface/baseline
.PHONY: check-abi update-abi reference
check-abi: $(lib_LTLIBRARIES)
	@$(BASELINE) check

# The version scripts come first, since they decide what the libraries export.
update-abi:
	@$(TOOLS_ENVIRONMENT) $(SHELL) $(srcdir)/tests/interface/symbols.sh update
	@$(MAKE) $(AM_MAKEFLAGS) $(lib_LTLIBRARIES)
	@$(BASELINE) update

reference:
	$(AM_V_GEN)$(TOOLS_ENVIRONMENT) VERSION=$(VERSION) doxygen $(srcdir)/docs/Doxyfile
clean-local:
	rm -rf reference

# How tests are run

# Folders of test data that is not ours to ship. The tests that read them skip without them.
TEXSURF_TEST_FILES ?= $(realpath ../extra/files)
TEXSURF_RECORDED ?= $(realpath ../extra/recorded)

TOOLS_ENVIRONMENT = srcdir='$(abs_srcdir)' builddir='$(abs_builddir)' CC='$(CC)' CXX='$(CXX)'
AM_TESTS_ENVIRONMENT = \
	export $(TOOLS_ENVIRONMENT) PYTHON='$(PYTHON)' NVRTC='$(NVRTC)' CUDA_CPPFLAGS='$(CUDA_CPPFLAGS)' \
		TEXSURF='$(abs_builddir)/$(filter %texsurf$(EXEEXT),$(bin_PROGRAMS))' \
		PYTHONDONTWRITEBYTECODE=1 \
		$(foreach name,REQUIRE_GPU TEXSURF_TEST_FILES TEXSURF_RECORDED, \
			$(if $($(name)),$(name)='$($(name))'));

TEST_EXTENSIONS = .py .sh
SH_LOG_COMPILER = $(SHELL)
if HAVE_PYTHON
PY_LOG_COMPILER = $(PYTHON)
else
PY_LOG_COMPILER = $(SHELL) -c 'echo "skipped: configure found no python3"; exit 77'
endif

# As a built source, this speaks before the compiler can complain of check.h.
if !HAVE_CHECK
BUILT_SOURCES += need-check
endif
.PHONY: need-check
need-check:
	@if test -n '$(filter %check,$(MAKECMDGOALS))'; then \
		echo 'The tests need Check, which configure did not find. Install it' \
			'(on Debian or Ubuntu: apt-get install check), and run configure again.' >&2; \
		exit 1; \
	fi

# What tools/lint asks

.PHONY: lint-inputs print-cflags print-cxxflags
lint-inputs: $(BUILT_SOURCES) config.h
print-cflags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CUPTI_CPPFLAGS) $(filter-out -W%,$(AM_CFLAGS))
print-cxxflags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CXXFLAGS)
