# The interface: its headers, its recorded baseline, and an installed copy.

TESTS += tests/interface/headers.sh tests/interface/layers.sh tests/interface/symbols.sh
TESTS += tests/interface/configure.sh tests/interface/weight.sh tests/interface/comments.sh
EXTRA_DIST += \
	tests/interface/baseline \
	tests/interface/cmake/CMakeLists.txt \
	tests/interface/comments.awk \
	tests/interface/comments.sh \
	tests/interface/configure.sh \
	tests/interface/constants.txt \
	tests/interface/headers.sh \
	tests/interface/installed.sh \
	tests/interface/layers.sh \
	tests/interface/libtexsurf-file.abi \
	tests/interface/libtexsurf.abi \
	tests/interface/symbols.sh \
	tests/interface/weight.sh

installcheck-local:
	@$(TOOLS_ENVIRONMENT) DESTDIR='$(DESTDIR)' bindir='$(bindir)' libdir='$(libdir)' \
		includedir='$(includedir)' mandir='$(mandir)' pkgconfigdir='$(pkgconfigdir)' \
		$(SHELL) $(srcdir)/tests/interface/installed.sh $(lib_LTLIBRARIES:.la=) $(bin_PROGRAMS)

BASELINE = $(TOOLS_ENVIRONMENT) srcdir='$(srcdir)' $(SHELL) $(srcdir)/tests/interface/baseline
.PHONY: check-abi update-abi
check-abi: $(lib_LTLIBRARIES)
	@$(BASELINE) check

# The version scripts come first, since they decide what the libraries export.
update-abi:
	@$(TOOLS_ENVIRONMENT) $(SHELL) $(srcdir)/tests/interface/symbols.sh update
	@$(MAKE) $(AM_MAKEFLAGS) $(lib_LTLIBRARIES)
	@$(BASELINE) update

# Callers in other languages, on a GPU too. They link the library that users get.
CXX_CALLERS = tests/interface/callers/cxx-host tests/interface/callers/cxx-gpu
tests_interface_callers_cxx_host_SOURCES = tests/interface/callers/cxx-host.cpp tests/interface/callers/caller.hpp
tests_interface_callers_cxx_host_LDADD = $(PUBLIC_LIBS)
tests_interface_callers_cxx_gpu_SOURCES = tests/interface/callers/cxx-gpu.cpp tests/interface/callers/caller.hpp
tests_interface_callers_cxx_gpu_LDADD = $(PUBLIC_LIBS)
CXX_CALLERS += tests/interface/callers/cxx-header
tests_interface_callers_cxx_header_SOURCES = tests/interface/callers/cxx-header.cpp
tests_interface_callers_cxx_header_CXXFLAGS = $(AM_CXXFLAGS) -std=c++20
tests_interface_callers_cxx_header_LDADD = $(PUBLIC_LIBS)

CTYPES_CALLERS = tests/interface/callers/ctypes-host.py tests/interface/callers/ctypes-gpu.py
check_PROGRAMS += $(CXX_CALLERS)
TESTS += $(CXX_CALLERS)
if SHARED_LIBRARIES
TESTS += $(CTYPES_CALLERS)
endif

# The examples that live inside other runtimes.
TESTS += \
	tests/interface/hosts/cudart.sh \
	tests/interface/hosts/cupy.sh \
	tests/interface/hosts/driver.sh \
	tests/interface/hosts/opengl.sh \
	tests/interface/hosts/torch.sh

EXTRA_DIST += \
	tests/docs/compile.sh \
	tests/docs/context.h \
	tests/interface/callers/binding.py \
	tests/interface/callers/ctypes-gpu.py \
	tests/interface/callers/ctypes-host.py \
	tests/interface/hosts/common.sh \
	tests/interface/hosts/cudart.sh \
	tests/interface/hosts/cupy.sh \
	tests/interface/hosts/driver.sh \
	tests/interface/hosts/opengl.sh \
	tests/interface/hosts/torch.sh
