# DLPack

pkginclude_HEADERS += lib/include/texsurf/dlpack.h
rules_HEADERS += lib/include/texsurf/rules/embed.def
libtexsurf_internal_la_SOURCES += \
	lib/core/dlpack_terms.h \
	lib/core/tensor.c \
	lib/core/tensor.h \
	lib/core/tensor_read.c \
	lib/cuda/dlpack.c

tests_core_core_SOURCES += tests/core/tensors.c tests/support/tensor.h
tests_gpu_test_runtime_SOURCES += tests/gpu/runtime/tensors.c

check_PROGRAMS += tests/core/dlpack-upstream
TESTS += tests/core/dlpack-upstream
tests_core_dlpack_upstream_LDADD = $(TEST_LIBS)

# The library inside other runtimes

check_PROGRAMS += docs/examples/nv12 tests/hosts/need-gpu
TESTS += docs/examples/nv12 $(HOST_TESTS)
docs_examples_nv12_LDADD = $(PUBLIC_LIBS)
tests_hosts_need_gpu_LDADD = $(TEST_LIBS)
EXAMPLE_PTX += docs/examples/driver-host.ptx docs/examples/nv12.ptx
HOST_TESTS = \
	tests/hosts/cudart.sh \
	tests/hosts/cupy.sh \
	tests/hosts/driver.sh \
	tests/hosts/opengl.sh \
	tests/hosts/torch.sh
AM_TESTS_ENVIRONMENT += export CUDA_ROOT='$(CUDA_ROOT)' CUDA_CPPFLAGS='$(CUDA_CPPFLAGS)' \
	CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)';
EXTRA_DIST += $(HOST_TESTS) \
	docs/examples/cudart/CMakeLists.txt \
	docs/examples/cudart/main.cu \
	docs/examples/driver-host.c \
	docs/examples/example-driver.h \
	docs/examples/opengl.c \
	docs/examples/tensors.py \
	tests/hosts/common.sh

# texsurf trace

texsurf_SOURCES += \
	tools/trace.c \
	tools/trace/call.c \
	tools/trace/call.h \
	tools/trace/fields.c \
	tools/trace/fields.h \
	tools/trace/ledger.c \
	tools/trace/ledger.h \
	tools/trace/program.c \
	tools/trace/program.h \
	tools/trace/session.c \
	tools/trace/session.h \
	tools/trace/show.c \
	tools/trace/show.h \
	tools/trace/wire.h

# The agent is a program to Automake, so that it is built without shared libraries too.
agentexecdir = $(pkglibdir)
if HAVE_CUPTI
agentexec_PROGRAMS = tools/trace/trace-agent.so
endif
tools_trace_trace_agent_so_CPPFLAGS = $(AM_CPPFLAGS) $(CUPTI_CPPFLAGS)
tools_trace_trace_agent_so_CFLAGS = $(AM_CFLAGS) -fPIC
tools_trace_trace_agent_so_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,nodelete -o $@
tools_trace_trace_agent_so_SOURCES = \
	tools/trace/agent.c \
	tools/trace/agent.h \
	tools/trace/agent_driver.c \
	tools/trace/agent_runtime.c \
	tools/trace/wire.c

if BUILD_COMMAND
check_PROGRAMS += tests/trace/rehearsal
TESTS += tests/command/trace-gpu.py
endif
tests_trace_rehearsal_SOURCES = tests/trace/rehearsal.c tools/trace/wire.c
EXTRA_DIST += \
	docs/embedding.md \
	docs/porting.md \
	docs/tracing.md \
	tests/command/trace-gpu.py \
	tests/command/trace_tests.py \
	tests/trace/cupy-program.py \
	tests/trace/driver-program.c \
	tests/trace/runtime-program.c
