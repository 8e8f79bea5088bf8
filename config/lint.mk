# The checks of `make lint`. Each file that passes leaves a stamp, so only changes are checked again.

# The release that config/set-up installs, if it is here.
clang_tool = $(firstword $(shell command -v $(1)-22) $(1))
CLANG := $(call clang_tool,clang)
CLANG_FORMAT := $(call clang_tool,clang-format)
CLANG_TIDY := $(call clang_tool,clang-tidy)
NODE_TOOLS = node_modules/.bin
STAMPS = build/lint

FILES := $(shell find $(or $(F),.ci $(wildcard bin config lib man stages t)) -type f)
C_FILES := $(filter %.c %.h,$(FILES))
JS_FILES := $(filter %.js %.cjs %.mjs %.d.ts,$(FILES))
MAN_PAGES := $(filter man/%,$(FILES))
SCRIPTS := $(sort $(filter %.sh,$(FILES)) \
	$(shell grep -IlE '^.!(/usr/bin/env |/bin/)(ba)?sh$$' /dev/null \
		$(filter-out %.sh $(C_FILES) $(JS_FILES) $(MAN_PAGES),$(FILES))))
SHIMS := $(filter lib/shim/%,$(JS_FILES))

.PHONY: lint-files lint-format lint-includes lint-js lint-types lint-man
lint-files: lint-format lint-includes lint-js lint-types lint-man \
	$(SCRIPTS:%=$(STAMPS)/%.shell) $(patsubst %,$(STAMPS)/%.ok,$(filter %.c,$(C_FILES)))

lint-format:
	$(if $(C_FILES),$(CLANG_FORMAT) --dry-run --Werror $(C_FILES))

lint-includes:
	config/check-includes $(filter lib/%,$(C_FILES))

lint-js: $(FETCHED)
	$(if $(JS_FILES),$(NODE_TOOLS)/prettier --config config/prettier.json --log-level warn --check $(JS_FILES))
	$(if $(JS_FILES),$(NODE_TOOLS)/eslint --config config/eslint.config.mjs --max-warnings 0 \
		$(filter-out %.d.ts,$(JS_FILES)))

lint-types: $(FETCHED)
	$(if $(SHIMS),$(NODE_TOOLS)/tsc -p config/tsconfig.shim.json)

# mandoc finds our own pages in the current folder. Which others are installed is not our concern.
lint-man:
	$(if $(MAN_PAGES),cd man && mandoc -Tlint -Wstyle $(MAN_PAGES:man/%=%) 2>&1 | \
		awk '!/manual not found/ || /Xr (sc-|sidecrew)/ { print; bad = 1 } END { exit bad }')

# A TAP script passes its checks to eval in single quotes, where shellcheck cannot see their uses.
$(STAMPS)/t/%.shell: SHELLCHECK_FLAGS = --exclude=SC2016,SC2034,SC2317,SC2329
$(STAMPS)/%.shell: % .shellcheckrc $(filter %.sh,$(SCRIPTS))
	shellcheck $(SHELLCHECK_FLAGS) $<
	@mkdir -p $(@D) && touch $@

$(STAMPS)/%.ok: % .clang-tidy | $(FETCHED)
	@mkdir -p $(@D)
	gcc $(OWN_CFLAGS) -O2 -Werror -MMD -MP -MT $@ -MF $@.d -S -o /dev/null $<
	$(CLANG) $(OWN_CFLAGS) -Werror -fsyntax-only $<
	$(CLANG_TIDY) --quiet $< -- $(OWN_CFLAGS) -fno-caret-diagnostics
	@touch $@

-include $(wildcard $(C_FILES:%=$(STAMPS)/%.ok.d))
