# Arrays that are shared with Vulkan or with a video engine.

tests_cuda_gpu_runtime_SOURCES += tests/cuda/shared/exports.c

check_PROGRAMS += tests/cuda/test-colour
TESTS += tests/cuda/test-colour
tests_cuda_test_colour_SOURCES = tests/cuda/shared/colour.cpp

check_PROGRAMS += tests/cuda/gpu-video
TESTS += tests/cuda/gpu-video
tests_cuda_gpu_video_LDADD = $(TEST_LIBS)
tests_cuda_gpu_video_SOURCES = \
	tests/cuda/shared/colour.h \
	tests/cuda/shared/frames.c \
	tests/cuda/shared/video_verdicts.c \
	tests/support/gpu_main.c

if HAVE_VULKAN
check_PROGRAMS += tests/cuda/gpu-vulkan docs/examples/vulkan
TESTS += tests/cuda/gpu-vulkan docs/examples/vulkan
endif
tests_cuda_gpu_vulkan_CPPFLAGS = $(AM_CPPFLAGS) $(VULKAN_CFLAGS)
tests_cuda_gpu_vulkan_LDADD = $(TEST_LIBS) $(VULKAN_LIBS)
tests_cuda_gpu_vulkan_SOURCES = tests/cuda/shared/vulkan.c
docs_examples_vulkan_CPPFLAGS = $(AM_CPPFLAGS) $(VULKAN_CFLAGS)
docs_examples_vulkan_LDADD = $(PUBLIC_LIBS) $(VULKAN_LIBS)
docs_examples_vulkan_SOURCES = docs/examples/vulkan.c docs/examples/vulkan-host.h
