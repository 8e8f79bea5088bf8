# make funnel           what a model gets through the gate; WORKER names it (see t/perf/funnel)

.PHONY: funnel

# Only the table goes to stdout.
funnel:
	@config/set-up build run
	@$(MAKE) $(IN_PARALLEL) all >&2
	@"$(SHARED)/corpus/lay-out" "$(CORPUS)" >&2
	@CORPUS="$(abspath $(CORPUS))" JOBS=$(JOBS) t/perf/funnel
