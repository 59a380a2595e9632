#!/bin/sh
# Few frames, since the example's long kernel takes turns from every other test on the GPU.
exec "${builddir:?}/docs/examples/video-filter" 400
