# The interface: its headers, its recorded baseline, and an installed copy.

TESTS += tests/interface/headers.sh tests/interface/symbols.sh
EXTRA_DIST += \
	tests/interface/baseline \
	tests/interface/constants.txt \
	tests/interface/headers.sh \
	tests/interface/installed.sh \
	tests/interface/libtexsurf-file.abi \
	tests/interface/libtexsurf.abi \
	tests/interface/symbols.sh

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
