# make test-model       pull, serve and use a real model; MODEL=NAME picks one (see docs/models.md)

.PHONY: test-model

test-model: ready-to-test
	@MODEL='$(MODEL)' $(PROVE) -v t/real-model
