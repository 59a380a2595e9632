# The Python package. `make python-package` lays it out in python/texsurf, as a wheel holds it.

python_modules = \
	lib/python/texsurf/__init__.py \
	lib/python/texsurf/_api.pyi \
	lib/python/texsurf/_array.py \
	lib/python/texsurf/_device.py \
	lib/python/texsurf/_frameworks.py \
	lib/python/texsurf/_kernel.py \
	lib/python/texsurf/_library.py \
	lib/python/texsurf/_native.pyi \
	lib/python/texsurf/_region.py \
	lib/python/texsurf/_tensor.py \
	lib/python/texsurf/_texture.py \
	lib/python/texsurf/py.typed
python_modules += \
	lib/python/texsurf/ndimage/__init__.py \
	lib/python/texsurf/ndimage/_arguments.py \
	lib/python/texsurf/ndimage/_calls.py \
	lib/python/texsurf/ndimage/_job.py \
	lib/python/texsurf/ndimage/_numbers.py \
	lib/python/texsurf/ndimage/_plan.py \
	lib/python/texsurf/ndimage/_resample.py
python_modules += lib/python/texsurf/ndimage/_chunks.py
EXTRA_DIST += $(python_modules) lib/python/backend.py lib/python/bindings.py lib/python/native.c \
	pyproject.toml

python_package = \
	$(python_modules:lib/%=%) \
	$(DEVICE_INCLUDES:lib/%=python/texsurf/%) \
	python/texsurf/_api.py \
	python/texsurf/_native.abi3.so \
	python/texsurf/libtexsurf-file.so.0 \
	python/texsurf/libtexsurf.so.0
CLEANFILES += $(python_package)

.PHONY: python-package
if BUILD_PYTHON
python-package: $(python_package)
else
python-package:
	@echo 'The Python package needs both shared libraries, and Python 3.10 or later with its' \
		'headers and pycparser (on Debian or Ubuntu: python3-dev python3-pycparser).' >&2; exit 1
endif

python/texsurf/%: lib/python/texsurf/%
	$(AM_V_at)$(MKDIR_P) $(@D) && cp -f $< $@

python/texsurf/include/%: lib/include/%
	$(AM_V_at)$(MKDIR_P) $(@D) && cp -f $< $@

python/texsurf/%.so.0: %.la
	$(AM_V_at)$(MKDIR_P) $(@D) && rm -f $@ && cp .libs/$(@F) $@

python/texsurf/_api.py: lib/python/bindings.py $(pkginclude_HEADERS)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(PYTHON) $< $(srcdir)/lib/include $(CC) >$@.new && mv $@.new $@

python/texsurf/_native.abi3.so: lib/python/native.c python/texsurf/libtexsurf.so.0
	$(AM_V_CCLD)$(COMPILE) $(PYTHON_CPPFLAGS) $(LDFLAGS) -fPIC -shared -o $@ $^ -Wl,-rpath,'$$ORIGIN'
