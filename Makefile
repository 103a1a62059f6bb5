export BP_TOOLS ?= $(HOME)/.cache/bp-dev
export CGO_ENABLED = 0
WITH_TOOLS = PATH="$(BP_TOOLS)/node/bin:$(BP_TOOLS)/bin:$$PATH"

.PHONY: run build test lint cross bench

# Build bp, install a browser if there is none, and run bp with ARGS.
run: build
	@.ci/setup run
	@bin/bp $(ARGS)

build:
	go build -o bin/bp ./cmd/bp

test:
	@.ci/setup test
	RAPID_SEED=1 RAPID_NOFAILFILE=true go test -count=1 -timeout 30m ./...

lint:
	@.ci/setup lint
	$(WITH_TOOLS) golangci-lint run ./...
	@for project in $$(find . -name tsconfig.json); do \
		echo "tsc -p $$project"; \
		$(WITH_TOOLS) "$(BP_TOOLS)/npm/node_modules/.bin/tsc" -p $$project || exit 1; \
	done

cross:
	GOOS=linux go build ./...
	GOOS=darwin go build ./...
	GOOS=windows go build ./...

# ARGS go to bpbench, as in: make bench ARGS='-only profiles'
bench: build
	@.ci/setup bench
	go build -o bin/floor ./cmd/bpbench/floor
	go build -o bin/bpbench ./cmd/bpbench
	bin/bpbench $(ARGS)
