# The libraries for hosts, make install, make uninstall and make deb: see docs/install.md.
PREFIX ?= /usr/local

# Raise it when a release breaks compiled hosts.
SONAME = libdrove.so.0

# Lua goes inside the libraries, hidden. Its versioned symbols are no defence: the loader binds them to a host's
# unversioned lua_* all the same. Where there is no static Lua, the shared one has to do.
HOST_LIBRARIES := $(call pkg_config,--libs $(SHARED_PACKAGES)) -lm -ldl

.PHONY: libraries install uninstall deb fresh-root

# Sanitized objects refer to data in the sanitizer's runtime in a way that only a program can.
libraries: $(if $(findstring -fsanitize,$(OPTIMISE) $(CFLAGS)),,$(BUILD)/libdrove.a $(BUILD)/libdrove.so)

# Code compiled for a program serves in a shared library too, unless it uses a thread-local or another library's variable.
STREAMS = $(BUILD)/src/package/lua_streams.o
$(STREAMS) $(BUILD)/src/terrain/tiled_xml.o: private COMPILE += -fPIC
$(BUILD)/src/terrain/tiled_xml.o: src/package/rules.mk

# The program's own objects as one, in which only drove_* is global. That also makes them fit for a shared library.
$(BUILD)/libdrove.o: $(LIBRARY_OBJECTS) $(STREAMS) $(STATIC_LUA) $(BUILD)/sources.txt
	$(call say,link,$@) $(CC) -r -nostdlib -Wl,--wrap=stdin,--wrap=stdout,--wrap=stderr $(filter %.o %.a,$^) -o $@ && \
	    $(OBJCOPY) --wildcard --keep-global-symbol='drove_*' $@

$(BUILD)/libdrove.a: $(BUILD)/libdrove.o
	$(call say,ar,$@) rm -f $@ && $(AR) rcs $@ $<

$(BUILD)/libdrove.so: $(BUILD)/libdrove.o
	$(call say,link,$@) $(LINK) -shared -Wl,-soname,$(SONAME),-Bsymbolic,-z,text,-z,defs,--exclude-libs,ALL,--as-needed \
	    $< $(HOST_LIBRARIES) -o $@ && ln -sf $(@F) $(@D)/$(SONAME)

# Paths go by the environment, so that no shell parses them.
install uninstall deb: export DROVE_PREFIX = $(PREFIX)
install uninstall deb: export DROVE_LIBDIR = $(LIBDIR)
install uninstall deb: export DROVE_DESTDIR = $(DESTDIR)
install uninstall deb: export DROVE_BUILD = $(BUILD)
install uninstall deb: export DROVE_SONAME = $(SONAME)
install uninstall deb: export DROVE_HOST_LIBRARIES = $(HOST_LIBRARIES)
install uninstall deb: export DROVE_OBJCOPY = $(OBJCOPY)

install: all
	@bash src/package/install.sh install

uninstall:
	@bash src/package/install.sh uninstall

deb: all
	@bash src/package/deb.sh

FRESH ?= run test
fresh-root:
	@bash .ci/try-fresh-root $(BUILD)/fresh $(FRESH)
