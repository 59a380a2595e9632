# Programs and files from release 0.1.0 keep working. All in 0.1/ comes from that release, as its
# command and libraries wrote it, but for the inputs texels.raw and fetch.ptx.

check_DATA += $(DOUBLE)
TESTS += tests/compatibility/programs.sh
if BUILD_COMMAND
TESTS += tests/compatibility/stored.py
endif

EXTRA_DIST += \
	tests/compatibility/0.1 \
	tests/compatibility/caller.c \
	tests/compatibility/caller.h \
	tests/compatibility/caller_checks.c \
	tests/compatibility/caller_driver.c \
	tests/compatibility/caller_images.c \
	tests/compatibility/programs.sh \
	tests/compatibility/stored.py
