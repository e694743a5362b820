# Installing and packaging; included by the Makefile. See docs/installing.md.

.PHONY: install install-programs install-slurm-commands uninstall deb bundle dist

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DOCDIR ?= $(PREFIX)/share/doc/jitney
MANDIR ?= $(PREFIX)/share/man
UNITDIR ?= $(PREFIX)/lib/systemd/system
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions

VERSION = $(shell sed -n 's/.*JITNEY_VERSION "\(.*\)"/\1/p' common/version.h)
UNITS := $(notdir $(wildcard deploy/systemd/*.service))
MANUAL := $(wildcard README.md docs/*.md docs/*.png)

install: install-programs install-slurm-commands

# $(call install_manual_pages,MANDIR)
install_manual_pages = umask 022 && deploy/write-manual $(BIN)/jitney $(1)/man1

# `install` unlinks before it writes, so running daemons and jobs keep their old files.
install-programs: all
	install -D -t '$(DESTDIR)$(BINDIR)' $(addprefix $(BIN)/,$(PROGRAMS))
	install -D -m 644 -t '$(DESTDIR)$(DOCDIR)' $(MANUAL)
	$(call install_manual_pages,'$(DESTDIR)$(MANDIR)')
	install -D -m 644 deploy/completion.bash '$(DESTDIR)$(COMPLETIONDIR)/jitney'
	for unit in $(UNITS); do \
		sed 's|@BINDIR@|$(BINDIR)|; s|@DOCDIR@|$(DOCDIR)|' deploy/systemd/$$unit | \
			install -D -m 644 /dev/stdin '$(DESTDIR)$(UNITDIR)'/$$unit || exit; \
	done

# A real Slurm's commands are neither replaced nor removed.
install-slurm-commands: all
	install -d '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(MANDIR)/man1'
	@cd '$(DESTDIR)$(BINDIR)' && for name in $(SLURM_COMMANDS); do \
		[ ! -e $$name ] || [ "$$(readlink $$name)" = jitney ] || \
			{ echo "$$PWD/$$name is not Jitney's: choose another PREFIX, or make install-programs" >&2; exit 1; }; \
	done
	for name in $(SLURM_COMMANDS); do ln -sf jitney '$(DESTDIR)$(BINDIR)'/$$name || exit; done
	cd '$(DESTDIR)$(MANDIR)/man1' && for name in $(SLURM_COMMANDS); do \
		[ -e $$name.1 ] || ln -sf jitney-$$name.1 $$name.1 || exit; \
	done

uninstall:
	for name in $(SLURM_COMMANDS); do \
		[ "$$(readlink '$(DESTDIR)$(BINDIR)'/$$name)" != jitney ] || rm '$(DESTDIR)$(BINDIR)'/$$name || exit; \
		page='$(DESTDIR)$(MANDIR)'/man1/$$name.1; [ "$$(readlink "$$page")" != jitney-$$name.1 ] || rm "$$page" || exit; \
	done
	rm -f $(addprefix '$(DESTDIR)$(BINDIR)'/,$(PROGRAMS)) $(addprefix '$(DESTDIR)$(UNITDIR)'/,$(UNITS)) \
		$(addprefix '$(DESTDIR)$(DOCDIR)'/,$(notdir $(MANUAL))) '$(DESTDIR)$(COMPLETIONDIR)/jitney'
	rm -f '$(DESTDIR)$(MANDIR)'/man1/jitney.1 '$(DESTDIR)$(MANDIR)'/man1/jitney-*.1
	[ ! -d '$(DESTDIR)$(DOCDIR)' ] || rmdir --ignore-fail-on-non-empty '$(DESTDIR)$(DOCDIR)'

DEB := $(BUILD)/deb
deb: all
	@deploy/install-packages deb
	rm -rf $(DEB)
	$(MAKE) install-programs PREFIX=/usr UNITDIR=/lib/systemd/system DESTDIR=$(DEB)/jitney
	$(MAKE) install-slurm-commands PREFIX=/usr DESTDIR=$(DEB)/jitney-slurm-commands
	deploy/debian/pack $(VERSION) $(DEB)/jitney $(BUILD)
	deploy/debian/pack $(VERSION) $(DEB)/jitney-slurm-commands $(BUILD)

# The programs, linked again to look for their libraries beside themselves, and those libraries. The older kind of
# search path is used because it also holds for the libraries' own needs.
BUNDLE := $(BUILD)/bundle/jitney
bundle: all
	rm -rf $(BUNDLE)
	$(MAKE) BIN=$(BUNDLE)/bin LDFLAGS="$(LDFLAGS) -s -Wl,--disable-new-dtags,-rpath,'\$$\$$ORIGIN/../lib'"
	deploy/bundle-libraries $(BUNDLE)
	install -D -m 644 -t $(BUNDLE)/share/doc/jitney $(MANUAL)
	$(call install_manual_pages,$(BUNDLE)/share/man)
	for name in $(SLURM_COMMANDS); do ln -s jitney-$$name.1 $(BUNDLE)/share/man/man1/$$name.1 || exit; done
	install -D -m 644 deploy/completion.bash $(BUNDLE)/share/bash-completion/completions/jitney
	chmod -R go=u,go-w $(BUNDLE)

dist: bundle
	tar -C $(dir $(BUNDLE)) --owner=0 --group=0 -czf $(BUILD)/jitney-$(VERSION)-$$(uname -m).tar.gz jitney

# For the container image. It is loaded into every program that looks up a host, so it shows glibc its own names only.
$(BUILD)/libnss_jitney.so.2: deploy/container/node_names.c $(addprefix common/base/,bytes.c containers.c memory.c text.c) \
		$(addprefix common/host/,cluster_dir.c file.c)
	@mkdir -p $(@D)
	$(CC) $(DIALECT) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -ffunction-sections -fPIC -fvisibility=hidden \
		$(LDFLAGS) -shared -s -Wl,--gc-sections,--no-undefined -o $@ $^

# The search path of czmq holds another nss.h, Mozilla's.
$(BUILD)/libnss_jitney.so.2 $(BUILD)/tidy/deploy/container/node_names.ok: LIBRARY_HEADERS :=
