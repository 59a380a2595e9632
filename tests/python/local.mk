# Tests of the Python package. They skip where the build cannot make it.

if BUILD_PYTHON
check_DATA += python-package $(DOUBLE)
endif
TESTS += tests/python/on_cpu.py tests/python/on_double.py
TESTS += tests/python/on_dask.py
# These need a GPU, and a framework each.
TESTS += tests/python/on_cupy.py tests/python/on_jax.py tests/python/on_torch.py

EXTRA_DIST += \
	tests/python/binding_tests.py \
	tests/python/harness.py \
	tests/python/kernel_tests.py \
	tests/python/object_tests.py \
	tests/python/on_cpu.py \
	tests/python/on_cupy.py \
	tests/python/on_double.py \
	tests/python/on_jax.py \
	tests/python/on_torch.py
EXTRA_DIST += tests/python/ndimage_tests.py
EXTRA_DIST += tests/python/on_cluster.py tests/python/on_dask.py
