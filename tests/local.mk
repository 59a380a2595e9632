# How tests are run, and what they share.

# Folders of test data that is not ours to ship. The tests that read them skip without them.
TEXSURF_TEST_FILES ?= $(realpath ../extra/files)
TEXSURF_RECORDED ?= $(realpath ../extra/recorded)

# The library does not know of an NVRTC inside the tree.
if NVRTC_IN_TREE
NVRTC_ENVIRONMENT = TEXSURF_NVRTC="$${TEXSURF_NVRTC:-$(NVRTC)}"
endif
TOOLS_ENVIRONMENT = srcdir='$(abs_srcdir)' builddir='$(abs_builddir)' CC='$(CC)' CXX='$(CXX)'
AM_TESTS_ENVIRONMENT = \
	export $(TOOLS_ENVIRONMENT) PYTHON='$(PYTHON)' NVRTC='$(NVRTC)' \
		CUDA_ROOT='$(CUDA_ROOT)' CUDA_CPPFLAGS='$(CUDA_CPPFLAGS)' \
		CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
		TEXSURF='$(abs_builddir)/$(filter %texsurf$(EXEEXT),$(bin_PROGRAMS))' \
		PYTHONDONTWRITEBYTECODE=1 $(NVRTC_ENVIRONMENT) \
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

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/driver.c \
	tests/support/driver.h \
	tests/support/gpu.c \
	tests/support/gpu.h \
	tests/support/notes.h \
	tests/support/probes.c \
	tests/support/probes.h \
	tests/support/random.c \
	tests/support/runner.c \
	tests/support/skip.h \
	tests/support/tensor.h \
	tests/support/test.h \
	tests/support/texels.c \
	tests/support/texels.h
TEST_LIBS = tests/libsupport.la libtexsurf-internal.la $(CHECK_LIBS) -lm
PUBLIC_LIBS = libtexsurf.la -lm

check_PROGRAMS += tests/support/need-gpu
tests_support_need_gpu_LDADD = libtexsurf.la
TESTS += tests/support/skips.sh
EXTRA_DIST += tests/support/common.sh tests/support/skip.py tests/support/skips.sh
