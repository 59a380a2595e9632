# TEXSURF_FIND_CUDA
# Sets CUDA_CPPFLAGS for cuda.h, and NVRTC to the path of the library that compiles ptx/.
AC_DEFUN([TEXSURF_FIND_CUDA], [
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=DIR], [the CUDA toolkit])], [],
            [with_cuda=/usr/local/cuda])
AC_SUBST([CUDA_CPPFLAGS], ["-isystem $with_cuda/include"])
AC_SUBST([NVRTC], ["$with_cuda/lib64/libnvrtc.so"])
])
