# make                  build the programs into bin/
# make demo             set up, build, and write gated tests for a small project
# make test             set up, build, and run the tests; T=t/NAME.t picks some
# make test-sanitized   run the TAP scripts on programs built with ASan and UBSan
# make test-long        run t/long/ on the real projects in $(SHARED)/corpus
# make cases            put the honest and cheating tests in $(SHARED)/cases to the gate
# make fuzz             run each target in t/fuzz/ for FUZZ_SECONDS; needs clang 22 with libFuzzer
# make lint             set up and run the linters; F='FILE-OR-FOLDER...' picks some
# make set-up           install the system packages that are missing

BUILD ?= build
BIN ?= bin
CFLAGS ?= -O2 -g
SHARED ?= ../shared
CORPUS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sidecrew/corpus
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PACKAGES = glib-2.0 libcjson libcurl
RUNTIME = node_modules/tree-sitter/vendor/tree-sitter/lib
GRAMMARS = node_modules/tree-sitter-typescript
FETCHED = node_modules/.package-lock.json

# pkg-config runs only when a recipe needs it, which is after set-up.
WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
INCLUDES = -Ilib -isystem $(RUNTIME)/include \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
OWN_CFLAGS = -std=c23 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE $(WARNINGS) $(INCLUDES)
LDLIBS = -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lm

LIB_SOURCES := $(wildcard lib/*/*.c lib/*/*/*.c lib/*/*/*/*.c)
PROGRAMS := $(patsubst stages/%.c,$(BIN)/%,$(wildcard stages/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard t/unit/*.c))
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard t/tools/*.c))
VENDORED = build/vendor/runtime.o $(foreach grammar,typescript tsx,\
	build/vendor/$(grammar)/parser.o build/vendor/$(grammar)/scanner.o)
LIBRARY = $(BUILD)/libsidecrew.a

SANITIZED = build/sanitized
SANITIZED_TESTS = $(UNIT_TESTS:$(BUILD)/%=$(SANITIZED)/%)
SANITIZE = BUILD=$(SANITIZED) BIN=$(SANITIZED)/bin \
	CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer'
IN_PARALLEL = --no-print-directory -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
PROVE = G_SLICE=always-malloc prove -j$(JOBS) --exec ''

.PHONY: all set-up demo test-programs ready-to-test test test-sanitized test-long cases fuzz lint clean
.SECONDARY:

all: $(PROGRAMS)

set-up:
	@config/set-up build run test

demo:
	@config/set-up build run
	@$(MAKE) $(IN_PARALLEL) all
	@t/demo

test-programs: all $(UNIT_TESTS) $(TEST_TOOLS)

# Where no jail can be had, one message with the remedy is better than every test failing.
ready-to-test: set-up
	@$(MAKE) $(IN_PARALLEL) test-programs
	@$(BUILD)/t/tools/in-jail true

test: ready-to-test
	@$(if $(T),,$(if $(UNIT_TESTS),$(MAKE) $(IN_PARALLEL) $(SANITIZE) $(SANITIZED_TESTS)))
	@$(PROVE) $(or $(T),$(wildcard t/*.t) $(UNIT_TESTS) $(SANITIZED_TESTS))

test-sanitized: ready-to-test
	@$(MAKE) $(IN_PARALLEL) $(SANITIZE) test-programs
	@cp $(TEST_TOOLS:$(BUILD)/%=$(SANITIZED)/%) $(SANITIZED)/bin
	@SIDECREW_TEST_BIN="$$PWD/$(SANITIZED)/bin" $(PROVE) $(or $(T),$(wildcard t/*.t))

test-long: ready-to-test
	"$(SHARED)/corpus/lay-out" "$(CORPUS)"
	@CORPUS="$(CORPUS)" $(PROVE) $(or $(T),$(wildcard t/long/*.t))

cases: ready-to-test
	@if [ -x "$(SHARED)/cases/run" ]; then "$(SHARED)/cases/run" -k test bin/sidecrew; \
	else echo "cases: skipped, as there is no $(SHARED)/cases/run; set SHARED"; fi

FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang-22
FUZZ_FLAGS = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZERS := $(patsubst %.c,build/fuzz/%,$(wildcard t/fuzz/*.c))

# Inputs that reach new code, and any that fail, are kept beside each fuzzer.
fuzz:
	@$(MAKE) $(IN_PARALLEL) BUILD=build/fuzz CC=$(FUZZ_CC) CFLAGS='$(FUZZ_FLAGS) -fsanitize=fuzzer-no-link' $(FUZZERS)
	@set -e; for fuzzer in $(FUZZERS); do mkdir -p $$fuzzer.inputs; \
		G_SLICE=always-malloc $$fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=20 \
			-verbosity=0 -print_final_stats=1 -artifact_prefix=$$fuzzer- \
			$$fuzzer.inputs t/fuzz/seeds/$${fuzzer##*/}; done

$(FUZZERS): %: %.o $(LIBRARY)
	$(CC) $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

lint:
	@config/set-up build lint
	@$(MAKE) $(IN_PARALLEL) -k -f Makefile -f config/lint.mk lint-files

clean:
	rm -rf build $(PROGRAMS)

$(FETCHED): package-lock.json
	@config/set-up --check build
	npm ci --include=dev --ignore-scripts --no-audit --no-fund

build/vendor/runtime.o: $(FETCHED)
	@mkdir -p $(@D)
	$(CC) -O2 -std=c23 -D_DEFAULT_SOURCE -I$(RUNTIME)/include -I$(RUNTIME)/src -c -o $@ $(RUNTIME)/src/lib.c

build/vendor/%.o: $(FETCHED)
	@mkdir -p $(@D)
	$(CC) -O2 -I$(GRAMMARS)/$(*D)/src -c -o $@ $(GRAMMARS)/$(*D)/src/$(*F).c

$(BUILD)/%.o: %.c | $(FETCHED)
	@mkdir -p $(@D)
	$(CC) $(OWN_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(LIB_SOURCES:%.c=$(BUILD)/%.o) $(VENDORED)
	@rm -f $@
	@$(AR) qcs $@ $^

$(PROGRAMS): $(BIN)/%: $(BUILD)/stages/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(UNIT_TESTS) $(TEST_TOOLS): %: %.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

include $(filter-out config/lint.mk,$(wildcard config/*.mk))

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d $(BUILD)/*/*/*/*/*.d)
