# Installing, the source tarball and the amalgamation. docs/installing.md describes them.

PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
MANDIR = $(PREFIX)/share/man

.PHONY: install uninstall dist amalgamation

# The folders travel in the environment, where no shell splits or expands them.
$(foreach name,PREFIX BINDIR LIBDIR INCLUDEDIR MANDIR, \
  $(eval install uninstall: export $(name) := $$($(name))))

install: all
install uninstall:
	@vm/package/install.sh $@ $(BUILD) $(VERSION) $(ABI_VERSION)

DIST = mtvm-$(VERSION)

# Git gives every file the time of the commit, so one commit always gives the same bytes.
dist: $(BUILD)/compiler/lexer.c
	@test -e .git || { echo 'make dist needs a git checkout.' >&2; exit 1; }
	@git diff --quiet HEAD || { echo 'make dist packs HEAD: commit your changes first.' >&2; exit 1; }
	grep -v '^#line' $< > $(BUILD)/$(SHIPPED_LEXER)
	git -c tar.umask=022 -c core.autocrlf=false archive --output=$(BUILD)/$(DIST).tar \
	  --prefix=$(DIST)/compiler/ --add-file=$(BUILD)/$(SHIPPED_LEXER) --prefix=$(DIST)/ HEAD
	gzip -9 --no-name --force $(BUILD)/$(DIST).tar

amalgamation: $(BUILD)/amalgamation/mtvm.c $(BUILD)/amalgamation/mtvm.h

$(BUILD)/amalgamation/mtvm.c: vm/package/amalgamate.awk vm/package/prologue.h $(LIBRARY_SOURCES) \
    $(wildcard $(addsuffix *.h,$(sort $(dir $(LIBRARY_SOURCES))))) $(BUILD)/compiler/lexer.c
	@mkdir -p $(@D)
	@awk -f $< vm/package/prologue.h $(sort $(LIBRARY_SOURCES)) $(BUILD)/compiler/lexer.c > $@

$(BUILD)/amalgamation/mtvm.h: vm/include/mtvm.h
	@mkdir -p $(@D)
	cp $< $@
