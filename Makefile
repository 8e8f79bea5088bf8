# make        build the programs into bin/
# make test   run the tests; T=t/NAME.t picks some

BUILD ?= build
BIN ?= bin
CFLAGS ?= -O2 -g
PACKAGES = glib-2.0 libcjson libcurl
RUNTIME = node_modules/tree-sitter/vendor/tree-sitter/lib
GRAMMARS = node_modules/tree-sitter-typescript
FETCHED = node_modules/.package-lock.json

WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
INCLUDES = -Ilib -isystem $(RUNTIME)/include \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
OWN_CFLAGS = -std=c11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE $(WARNINGS) $(INCLUDES)
LDLIBS = -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lm

LIB_SOURCES := $(wildcard lib/*/*.c lib/*/*/*.c)
PROGRAMS := $(patsubst stages/%.c,$(BIN)/%,$(wildcard stages/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard t/unit/*.c))
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard t/tools/*.c))
VENDORED = build/vendor/runtime.o $(foreach grammar,typescript tsx,\
	build/vendor/$(grammar)/parser.o build/vendor/$(grammar)/scanner.o)
LIBRARY = $(BUILD)/libsidecrew.a

.PHONY: all test test-programs clean
.SECONDARY:

all: $(PROGRAMS)

test-programs: all $(UNIT_TESTS) $(TEST_TOOLS)

T ?= $(UNIT_TESTS) $(wildcard t/*.t)
test: test-programs
	prove -j2 --exec '' $(T)

clean:
	rm -rf build $(PROGRAMS)

$(FETCHED): package-lock.json
	npm ci --include=dev --ignore-scripts --no-audit --no-fund

build/vendor/runtime.o: $(FETCHED)
	@mkdir -p $(@D)
	$(CC) -O2 -std=c11 -D_DEFAULT_SOURCE -I$(RUNTIME)/include -I$(RUNTIME)/src -c -o $@ $(RUNTIME)/src/lib.c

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

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
