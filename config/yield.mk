# make yield            how much builtin gets out of real projects; PROJECTS='NAME...' picks some

.PHONY: yield

# Only the tables go to stdout.
yield:
	@config/set-up build run
	@$(MAKE) $(IN_PARALLEL) all >&2
	@"$(SHARED)/corpus/lay-out" "$(CORPUS)" $(PROJECTS) >&2
	@CORPUS="$(abspath $(CORPUS))" JOBS=$(JOBS) t/perf/yield
