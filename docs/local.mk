# The manual, its examples and the API reference.

EXTRA_DIST += \
	docs/Doxyfile \
	docs/README.md \
	docs/architecture.md \
	docs/arrays.md \
	docs/building.md \
	docs/checking.md \
	docs/command.md \
	docs/concepts.md \
	docs/converting.md \
	docs/drawings/coordinates.svg \
	docs/drawings/objects.svg \
	docs/drawings/references.svg \
	docs/drawings/shapes.svg \
	docs/drawings/strides.svg \
	docs/drawings/tiles.svg \
	docs/driver.md \
	docs/embedding.md \
	docs/examples/README.md \
	docs/examples/backprojection.cu \
	docs/examples/blur.cu \
	docs/examples/busy-host.h \
	docs/examples/cone-beam.cu \
	docs/examples/cudart/CMakeLists.txt \
	docs/examples/cudart/main.cu \
	docs/examples/driver-host.c \
	docs/examples/driver-host.cu \
	docs/examples/example-driver.h \
	docs/examples/example.h \
	docs/examples/mipmapped-write.cu \
	docs/examples/nv12.cu \
	docs/examples/opengl.c \
	docs/examples/parallel-beam.cu \
	docs/examples/pitched.cu \
	docs/examples/sparse-volume.cu \
	docs/examples/tensors.py \
	docs/examples/texture-arguments.ptx \
	docs/examples/tomography.cuh \
	docs/examples/tomography.h \
	docs/examples/video-filter.cu \
	docs/examples/volume.cu \
	docs/file-types.md \
	docs/files.md \
	docs/guest.md \
	docs/kernels.md \
	docs/large-volumes.md \
	docs/lifetimes.md \
	docs/meanings.md \
	docs/performance.md \
	docs/performance.svg \
	docs/porting.md \
	docs/python.md \
	docs/reference.dox \
	docs/resampling.md \
	docs/sampling.md \
	docs/sparse.md \
	docs/troubleshooting.md \
	docs/tutorial.md \
	docs/video.md \
	docs/vulkan.md

# Examples link the library that users get. tests/interface/hosts builds those for other runtimes.
EXAMPLES = \
	docs/examples/backprojection \
	docs/examples/host-image \
	docs/examples/mipmapped-write \
	docs/examples/nv12 \
	docs/examples/pitched \
	docs/examples/texture-arguments \
	docs/examples/volume
if BUILD_FILE
EXAMPLES += docs/examples/cone-beam docs/examples/parallel-beam docs/examples/sparse-volume
endif
check_PROGRAMS += $(EXAMPLES)
TESTS += $(EXAMPLES)
check_PROGRAMS += docs/examples/video-filter
TESTS += tests/docs/video-filter.sh
EXTRA_DIST += tests/docs/video-filter.sh
CLEANFILES += cone-beam.png parallel-beam.png sparse-volume.png

docs_examples_backprojection_LDADD = $(PUBLIC_LIBS)
docs_examples_host_image_LDADD = $(PUBLIC_LIBS)
docs_examples_mipmapped_write_LDADD = $(PUBLIC_LIBS)
docs_examples_nv12_LDADD = $(PUBLIC_LIBS)
docs_examples_pitched_LDADD = $(PUBLIC_LIBS)
docs_examples_texture_arguments_LDADD = $(PUBLIC_LIBS)
docs_examples_video_filter_LDADD = $(PUBLIC_LIBS)
docs_examples_volume_LDADD = $(PUBLIC_LIBS)
docs_examples_cone_beam_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)
docs_examples_parallel_beam_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)
docs_examples_sparse_volume_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)

dist_check_DATA = \
	docs/examples/backprojection.ptx \
	docs/examples/cone-beam.ptx \
	docs/examples/driver-host.ptx \
	docs/examples/mipmapped-write.ptx \
	docs/examples/nv12.ptx \
	docs/examples/parallel-beam.ptx \
	docs/examples/pitched.ptx \
	docs/examples/sparse-volume.ptx \
	docs/examples/video-filter.ptx \
	docs/examples/volume.ptx
MAINTAINERCLEANFILES += $(dist_check_DATA)
docs/examples/cone-beam.ptx docs/examples/parallel-beam.ptx: docs/examples/tomography.cuh

# Fetches that report residency need a newer GPU than the oldest that NVRTC may know.
docs/examples/sparse-volume.ptx: %.ptx: %.cu $(DEVICE_INCLUDES) | tools/dev/compile-ptx$(EXEEXT)
	$(COMPILE_PTX) && $(SED) 's/^\.target sm_5.$$/.target sm_60/' $@ >$@.tmp && mv $@.tmp $@

TESTS += tests/docs/compile.sh tests/docs/links.py
EXTRA_DIST += tests/docs/links.py
if BUILD_COMMAND
check_DATA += picture.png $(DOUBLE)
TESTS += tests/docs/tutorial.py tests/docs/tutorial_gpu.py
endif
EXTRA_DIST += tests/docs/tutorial.py tests/docs/tutorial_gpu.py

if BUILD_COMMAND
# The command prints its own man page, from the text of its help.
if !CROSS_COMPILING
nodist_man1_MANS = docs/texsurf.1
CLEANFILES += docs/texsurf.1
docs/texsurf.1: texsurf$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ./texsurf$(EXEEXT) --man-page > $@.tmp && mv $@.tmp $@

# Likewise its completions, whose file bash looks up by the command's name.
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = docs/completion/texsurf
CLEANFILES += docs/completion/texsurf
docs/completion/texsurf: texsurf$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ./texsurf$(EXEEXT) --bash-completion > $@.tmp && mv $@.tmp $@
endif
endif

# The build draws the manual's pictures. The manual has copies, so that it can be read unbuilt.
PICTURES = \
	pictures/alpha.png \
	pictures/coverage.png \
	pictures/enlarging.png \
	pictures/light.png \
	pictures/normals.png \
	pictures/panorama.png \
	pictures/shrinking.png
EXTRA_DIST += $(PICTURES:%=docs/%) tests/docs/pictures.py
if BUILD_FILE
if !CROSS_COMPILING
noinst_PROGRAMS += tools/dev/manual-pictures
noinst_DATA = pictures/stamp
TESTS += tests/docs/pictures.py
endif
endif
tools_dev_manual_pictures_LDADD = libtexsurf-file.la $(PUBLIC_LIBS)
CLEANFILES += pictures/stamp $(PICTURES)
pictures/stamp: tools/dev/manual-pictures$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && tools/dev/manual-pictures$(EXEEXT) $(@D) && touch $@

.PHONY: update-pictures
update-pictures: pictures/stamp
	cp $(PICTURES) $(srcdir)/docs/pictures/

.PHONY: reference
reference:
	$(AM_V_GEN)$(TOOLS_ENVIRONMENT) VERSION=$(VERSION) doxygen $(srcdir)/docs/Doxyfile
clean-local:
	rm -rf reference
