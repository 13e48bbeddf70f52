# make, make run, make test, make sanitize, make lint, make format, make bench, make fuzz, make docs, make clean: see docs/contributing.md.
# make install, make uninstall, make deb: see docs/install.md.
BUILD ?= build
OPTIMISE ?= -O2 -g
SCENE ?= flock
OBJCOPY ?= objcopy

GOALS = $(or $(MAKECMDGOALS),all)

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += $(if $(filter clean,$(GOALS)),,-j$(shell getconf _NPROCESSORS_ONLN))
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory

# Missing packages are installed while this file is read, because the lines below already need the compiler.
NEEDS = $(if $(filter-out clean format docs uninstall fresh-root,$(GOALS)),build) \
        $(if $(filter suites test sanitize% $(BUILD)/tests/%,$(GOALS)),test) \
        $(if $(filter test-arm,$(GOALS)),arm) $(if $(filter lint%,$(GOALS)),lint) \
        $(filter format bench fuzz docs deb fresh-root,$(GOALS))
DRY_RUN = $(findstring n,$(firstword -$(MAKEFLAGS)))
ifneq ($(if $(DRY_RUN),,$(shell CC='$(CC)' bash .ci/install-packages $(NEEDS) >&2 || echo failed)),)
$(error some system packages are missing)
endif

LIBRARY_PACKAGES = lua5.4 libxxhash expat jansson zlib libzstd
VIEW_PACKAGES = sdl2 SDL2_ttf fontconfig libpng
pkg_config = $(shell pkg-config --silence-errors $(1) 2>/dev/null || true)
PACKAGE_FLAGS := $(call pkg_config,--cflags $(LIBRARY_PACKAGES) $(VIEW_PACKAGES))
# Lua is linked in where it can be: the libraries need that (see src/package/rules.mk), and the VM is quicker so.
STATIC_LUA := $(wildcard $(call pkg_config,--variable=libdir lua5.4)/liblua5.4.a)
SHARED_PACKAGES = $(filter-out $(if $(STATIC_LUA),lua5.4),$(LIBRARY_PACKAGES))
LIBRARIES := $(STATIC_LUA) $(call pkg_config,--libs $(SHARED_PACKAGES) $(VIEW_PACKAGES)) -lm -ldl
CHECK_FLAGS = $(call pkg_config,--cflags check)

# Kernels and the Lua VM must give the same bits, so no operation may be fused or reordered.
EXACT = -ffp-contract=off -fno-math-errno -fno-trapping-math
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
INCLUDES = -Isrc $(patsubst -I%,-isystem %,$(PACKAGE_FLAGS) $(if $(filter tests/%,$<),$(CHECK_FLAGS)))
DIALECT = -std=c11 -D_XOPEN_SOURCE=700 -pthread -fopenmp-simd $(EXACT) $(WARNINGS) $(INCLUDES) $(CPPFLAGS)
# The same objects make the program and libdrove.so. Most compilers make position-independent code unasked.
PREDEFINED := $(filter __PIC__ __clang__,$(shell $(CC) -dM -E -x c /dev/null 2>/dev/null || true))
RELOCATABLE := $(if $(filter __PIC__,$(PREDEFINED)),, -fPIC)
COMPILE = $(CC) $(DIALECT)$(RELOCATABLE) $(OPTIMISE) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(OPTIMISE) $(CFLAGS) $(LDFLAGS)

# A *_wide.c file is built once for each vector width; see src/core/wide.h.
WIDTHS := 4 $(if $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null || true)),8 16)
# A block of lanes is a loop of a few vectors, which GCC unrolls only when asked.
UNROLL = $(if $(and $(filter %_wide.c,$<),$(filter -O2,$(OPTIMISE))),$(if $(filter __clang__,$(PREDEFINED)),,-fpeel-loops))
WIDTH_FLAGS_8 = -mavx2 -mbmi2 -mpopcnt
WIDTH_FLAGS_16 = $(WIDTH_FLAGS_8) -mavx512f -mavx512vl -mavx512dq -mavx512bw -mprefer-vector-width=512

# $(call products,SOURCES,SUFFIX) names one file under $(BUILD) for each source, or for each width of a wide one.
products = $(patsubst %.c,$(BUILD)/%.$(2),$(filter-out %_wide.c,$(1))) \
           $(foreach width,$(WIDTHS),$(patsubst %.c,$(BUILD)/%.$(width).$(2),$(filter %_wide.c,$(1))))

LIBRARY_OBJECTS = $(call products,$(wildcard $(foreach layer,core terrain kernel script save,src/$(layer)/*.c src/$(layer)/*/*.c)),o)
VIEW_OBJECTS = $(call products,$(wildcard src/view/*.c src/ui/*.c src/workbench/*.c),o)
CLI_OBJECTS = $(call products,$(wildcard src/cli/*.c),o)
SUPPORT_OBJECTS = $(call products,$(wildcard tests/support/*.c),o)
SUITES = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))

C_SOURCES = $(wildcard src/*/*.c src/*/*/*.c tests/*/*.c tests/bench/*/*.c docs/examples/*/*.c)
CXX_SOURCES = $(wildcard docs/examples/*/*.cpp)
C_HEADERS = $(wildcard src/*.h src/*/*.h src/*/*/*.h tests/*/*.h tests/bench/*/*.h)
SHELL_SCRIPTS = $(wildcard .ci/* src/*/*.sh tests/*/*.sh tests/*/*.bash) tests/fuzz/run

# Starts a recipe line: prints a short note in place of the command, unless V=1.
say = @mkdir -p $(@D) && printf '  %-6s %s\n' $(1) $(2) &&
ifeq ($(V),1)
say = mkdir -p $(@D) &&
endif

.PHONY: all run suites test sanitize sanitize-asan sanitize-tsan bench bench-window docs clean always
.PHONY: lint lint-format lint-c lint-lua lint-types lint-shell format fuzz fuzzers
.DELETE_ON_ERROR:

# Building

all: $(BUILD)/drove libraries

include src/package/rules.mk

$(BUILD)/drove: $(CLI_OBJECTS) $(BUILD)/libview.a $(BUILD)/libengine.a
	$(call say,link,$@) $(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/libengine.a: $(LIBRARY_OBJECTS)
$(BUILD)/libview.a: $(VIEW_OBJECTS)
$(BUILD)/libcli.a: $(filter-out %/main.o,$(CLI_OBJECTS))
$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
$(BUILD)/libengine.a $(BUILD)/libview.a $(BUILD)/libcli.a $(BUILD)/libsupport.a: $(BUILD)/sources.txt
	$(call say,ar,$@) rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)

# $(call unless_full,SETTINGS): these keep the linter and the sanitizers within CI's time. FULL=1 does without them.
unless_full = $(if $(FULL),,$(1))
ANALYSIS = $(call unless_full,-Xclang -analyzer-config -Xclang max-nodes=25000)

# $(call source_rules,INFIX,FLAGS) compiles and lints a source.
define source_rules
$(BUILD)/%$(1).o: %.c $(BUILD)/flags.txt
	$$(call say,cc,$$*$(1)) $$(COMPILE) $(2) $$(UNROLL) -c $$< -o $$@

$(BUILD)/%$(1).tidy: %.c $(C_HEADERS) $(wildcard .clang-tidy */.clang-tidy)
	$$(call say,tidy,$$*$(1)) clang-tidy --quiet $$< -- $$(DIALECT) $(2) $$(ANALYSIS) -fno-caret-diagnostics && touch $$@
endef
$(eval $(call source_rules))
$(foreach width,$(WIDTHS),$(eval $(call source_rules,.$(width),-DWIDTH=$(width) $(WIDTH_FLAGS_$(width)))))

# These are rewritten only when their text changes, so that new flags or a deleted source cause a rebuild.
$(BUILD)/flags.txt: export TEXT = $(COMPILE) $(LINK) $(foreach width,$(WIDTHS),$(WIDTH_FLAGS_$(width)))
$(BUILD)/sources.txt: export TEXT = $(LIBRARY_OBJECTS) $(VIEW_OBJECTS) $(CLI_OBJECTS) $(SUPPORT_OBJECTS)
$(BUILD)/flags.txt $(BUILD)/sources.txt: always
	@mkdir -p $(@D) && printf '%s\n' "$$TEXT" | cmp -s - $@ || printf '%s\n' "$$TEXT" > $@

clean:
	rm -rf $(BUILD)

# Running

run: export SCENE := $(SCENE)
run: $(BUILD)/drove
ifneq ($(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin,$(shell uname)),)
	$< run "$$SCENE"
else
	@picture="$(BUILD)/$$(basename "$$SCENE" .lua).png" && \
	$< run "$$SCENE" --headless --steps 600 --screenshot "$$picture" && \
	printf 'There is no display, so the scene ran without a window. Its last frame is in %s\n' "$$picture"
endif

bench: $(BUILD)/drove
	@CC='$(CC)' python3 tests/bench/compare --drove $< $(BENCH)

$(BUILD)/tests/bench/window: %: %.o $(BUILD)/libview.a $(BUILD)/libengine.a
	$(call say,link,$@) $(LINK) $^ $(LIBRARIES) -o $@

# It edits a behaviour, so it gets a copy of the flock.
bench-window: $(BUILD)/tests/bench/window
	@cp -R tests/bench/flock $(<D) && cd $(<D)/flock && ../window $(BENCH)

docs:
	@page=$$(lua5.4 tests/docs/catalogue.lua behaviours/*.lua) && printf '%s\n' "$$page" > docs/behaviours.md

# Testing

$(SUITES): %: %.o $(BUILD)/libsupport.a $(BUILD)/libcli.a $(BUILD)/libview.a $(BUILD)/libengine.a
	$(call say,link,$@) $(LINK) $^ $(LIBRARIES) $(call pkg_config,--libs check) -o $@

suites: $(SUITES)
	@set -e; for suite in $^; do $$suite; done

test: $(BUILD)/drove $(SUITES) | libraries
	@$(TEST_PREFIX) bash tests/support/run.sh $^

sanitize:
	@$(MAKE) --keep-going --output-sync=target sanitize-asan sanitize-tsan

SANITIZED = -O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all

# The tests left out here are of rules in Lua. The scenes' long runs take those through the same C, in both tiers.
sanitize-asan:
	@$(call unless_full,TEST_SKIP='^tests/(behaviours|scenes|vicsek)/.*_test[.]lua' DROVE_SEEDS=1-60) \
	$(MAKE) test BUILD=$(BUILD)/asan TEST_PREFIX='bash tests/support/sanitized.sh' \
	    OPTIMISE='$(SANITIZED) -fsanitize=address,undefined,float-cast-overflow'

# Most tests' worlds are one batch, and so one thread. These keep several at work.
THREADED_SUITES = $(wildcard tests/core/test_*.c tests/*/test_random_behaviours.c tests/host/test_*.c tests/script/test_host.c \
                  tests/script/test_profile.c)
THREADED = /test_|/(threads|sweep|run|reload|window)[.]sh

sanitize-tsan:
	@$(call unless_full,TEST_ONLY='$(THREADED)' DROVE_SEEDS=1-50) \
	$(MAKE) test $(call unless_full,SUITES='$(THREADED_SUITES:%.c=$(BUILD)/tsan/%)') \
	    BUILD=$(BUILD)/tsan TEST_PREFIX='bash tests/support/sanitized.sh' \
	    OPTIMISE='$(SANITIZED) -fsanitize=thread'

# The same hashes on another CPU: a build for aarch64, run by qemu-user.
SYSROOT = $(abspath $(BUILD))/arm/sysroot
ARM_LIBRARIES = $(SYSROOT)/usr/lib/aarch64-linux-gnu

$(SYSROOT)/ready: .ci/arm-sysroot
	$(call say,fetch,'the arm64 libraries') bash $< $(@D) && touch $@

.PHONY: test-arm
test-arm: $(BUILD)/drove $(SYSROOT)/ready
	@PKG_CONFIG_PATH= PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) PKG_CONFIG_LIBDIR=$(ARM_LIBRARIES)/pkgconfig:$(SYSROOT)/usr/share/pkgconfig \
	$(MAKE) $(BUILD)/arm/drove BUILD=$(BUILD)/arm CC='aarch64-linux-gnu-gcc --sysroot=$(SYSROOT)' AR=aarch64-linux-gnu-ar \
	    LDFLAGS='-L$(ARM_LIBRARIES) -Wl,--allow-shlib-undefined'
	@bash tests/arm/compare.bash $< qemu-aarch64 -L $(SYSROOT) $(abspath $(BUILD))/arm/drove

# Fuzzing

FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZERS = $(FUZZ:%=$(BUILD)/tests/fuzz/%)

$(FUZZERS): %: %.o $(BUILD)/libsupport.a $(BUILD)/libengine.a
	$(call say,link,$@) $(LINK) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

fuzzers: $(FUZZERS)
	@status=0; for fuzzer in $^; do bash tests/fuzz/run $$fuzzer || status=1; done; exit $$status

# Tracing comparisons would take most of the time of the loops over lanes. tests/fuzz/run makes UBSan's errors fatal.
FUZZED = $(SANITIZED) -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fsanitize-recover=undefined \
         -fno-sanitize-coverage=trace-cmp -Wno-pass-failed

fuzz:
	@$(MAKE) fuzzers BUILD=$(BUILD)/fuzz CC=clang OPTIMISE='$(FUZZED)'

# Linting

lint: lint-format lint-lua lint-types lint-shell lint-c

lint-format:
	@clang-format --dry-run --Werror $(C_SOURCES) $(CXX_SOURCES) $(C_HEADERS)

lint-c: $(call products,$(C_SOURCES),tidy) $(CXX_SOURCES:%.cpp=$(BUILD)/%.tidy)

$(BUILD)/%.tidy: %.cpp src/drove.h .clang-tidy
	$(call say,tidy,$*) clang-tidy --quiet $< -- -std=c++11 -Wall -Wextra -Isrc $(ANALYSIS) -fno-caret-diagnostics && touch $@

lint-lua:
	@luacheck --quiet --no-color .

lint-types:
	@bash .ci/check-lua-types

lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR --severity=warning $(SHELL_SCRIPTS)

format:
	@clang-format -i $(C_SOURCES) $(CXX_SOURCES) $(C_HEADERS)

-include $(wildcard $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/tests/*/*.d)
