#include "support/gpu.h"

texsurf_context *gpu;
