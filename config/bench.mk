# make bench            time sidecrew beside its peers; ROWS='NAME...' picks rows (see t/perf/bench)
# make check-stryker    compare the status of each mutant with the one that StrykerJS gives it

.PHONY: bench check-stryker

# Only the table goes to stdout.
bench check-stryker:
	@config/set-up build run
	@$(MAKE) $(IN_PARALLEL) all $(BUILD)/t/tools/mutants >&2
	@"$(SHARED)/corpus/lay-out" "$(CORPUS)" >&2
	@CORPUS="$(abspath $(CORPUS))" JOBS=$(JOBS) t/perf/$@
