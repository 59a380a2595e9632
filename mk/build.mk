pkgconfig_DATA = lib/texsurf.pc lib/texsurf-file.pc

EXTRA_DIST += \
	tools/build/find-cuda \
	tools/build/linters.txt \
	tools/build/nvidia-packages.txt \
	tools/lint \
	tools/setup

# The tarball must build without NVRTC, and has no folder of fetched packages to find cuda.h in.
AM_DISTCHECK_CONFIGURE_FLAGS = --with-cuda=$(CUDA_ROOT) --without-nvrtc

# How tests are run

# Folders of test data that is not ours to ship. The tests that read them skip without them.
TEXSURF_TEST_FILES ?= $(realpath ../extra/files)
TEXSURF_RECORDED ?= $(realpath ../extra/recorded)

AM_TESTS_ENVIRONMENT = \
	export srcdir='$(abs_srcdir)' builddir='$(abs_builddir)' PYTHON='$(PYTHON)' \
		TEXSURF='$(abs_builddir)/$(filter %texsurf$(EXEEXT),$(bin_PROGRAMS))' \
		PYTHONDONTWRITEBYTECODE=1 \
		$(foreach name,REQUIRE_GPU TEXSURF_TEST_FILES TEXSURF_RECORDED, \
			$(if $($(name)),$(name)='$($(name))'));

# Test programs that CI also runs under ThreadSanitizer.
THREAD_TESTS =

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
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) -I$(srcdir)/tools $(filter-out -W%,$(AM_CFLAGS))
print-cxxflags:
	@echo $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CXXFLAGS)
