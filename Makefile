export BP_TOOLS ?= $(HOME)/.cache/bp-dev
export CGO_ENABLED = 0
WITH_TOOLS = PATH="$(BP_TOOLS)/node/bin:$(BP_TOOLS)/bin:$$PATH"

.PHONY: run build test realapp wine lint cross drill bench install uninstall docs dist picture

# Build bp, install a browser if there is none, and run bp with ARGS.
run: build
	@.ci/setup run
	@bin/bp $(ARGS)

build:
	go build -o bin/bp ./cmd/bp

test:
	@.ci/setup test
	RAPID_SEED=1 RAPID_NOFAILFILE=true go test -count=1 -timeout 30m ./...

# The checks on applications that nobody here wrote.
realapp:
	@.ci/setup test && .ci/setup realapp
	go test -count=1 -p 1 -v -tags realapp -run 'JupyterLab|PythonDocs|ThroughSSH|Gitea' ./devtools/page ./cmd/bp/cli ./cmd/bp/mcp

# The Windows build's main job and its system-specific tests, under Wine.
wine:
	@.ci/setup wine
	go test -count=1 -timeout 30m -v -tags wine ./cmd/bp/wine

lint:
	@.ci/setup lint
	@go run ./cmd/bpdist reference | cmp -s - docs/commands.md || \
		{ echo 'docs/commands.md is not what the commands say; run `make docs`' >&2; exit 1; }
	$(WITH_TOOLS) golangci-lint run ./...
	@for project in $$(find . -name tsconfig.json); do \
		echo "tsc -p $$project"; \
		$(WITH_TOOLS) "$(BP_TOOLS)/npm/node_modules/.bin/tsc" -p $$project || exit 1; \
	done

cross:
	GOOS=linux go build ./...
	GOOS=darwin go build ./...
	GOOS=windows go build ./...

# PARTS narrows it, as in: make drill PARTS='kills fuzz'
PARTS ?= kills disk user agents upgrade others race fuzz
# A count of inputs, since Go's fuzzer sometimes reports the end of a length of time as a failure.
FUZZTIME ?= 20000x
DRILL = go test -tags drill -count=1 -timeout 60m -v
drill:
	@.ci/setup test
	@$(MAKE) --no-print-directory -j1 --keep-going $(PARTS:%=drill-%)

drill-kills:
	$(DRILL) -run '^TestKills$$' ./cmd/bp/drill
drill-disk:
	$(DRILL) -run '^TestFullDisk$$' ./cmd/bp/drill
drill-user:
	$(DRILL) -run '^TestOrdinaryUser$$' ./cmd/bp/drill
drill-upgrade:
	$(DRILL) -run '^TestUpgrade$$' ./cmd/bp/drill
drill-agents:
	$(DRILL) -run '^TestAgents' ./cmd/bp/drill

# The tests of other packages that only the tag "drill" builds.
drill-others:
	@for file in $$(grep -rlE '^//go:build (.* )?drill' --include='*_test.go' . | grep -v /cmd/bp/drill/); do \
		$(DRILL) -run "^($$(sed -n 's/^func \(Test[^(]*\).*/\1/p' $$file | paste -sd '|' -))$$" $$(dirname $$file) || failed=1; \
	done; [ -z "$$failed" ]

drill-race:
	CGO_ENABLED=1 RAPID_SEED=1 RAPID_NOFAILFILE=true go test -race -count=1 -timeout 60m ./...

drill-fuzz:
	@for file in $$(grep -rl '^func Fuzz' --include='*_test.go' .); do \
		for name in $$(sed -n 's/^func \(Fuzz[^(]*\).*/\1/p' $$file); do \
			echo "$$name in $$file"; \
			go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x $$(dirname $$file) || failed=1; \
		done; \
	done; [ -z "$$failed" ]

# ARGS go to bpbench, as in: make bench ARGS='-only profiles'
bench: build
	@.ci/setup bench && .ci/setup realapp
	go build -o bin/floor ./cmd/bpbench/floor
	go build -o bin/bpbench ./cmd/bpbench
	bin/bpbench $(ARGS)

# Install bp with its man pages, completions and schema: for root in /usr/local, for others in ~/.local.
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
SHARE = $(DESTDIR)$(PREFIX)/share
install: build
	@rm -rf bin/extras && go run ./cmd/bpdist extras bin/extras
	@mkdir -p "$(DESTDIR)$(PREFIX)/bin" "$(SHARE)/bp" "$(SHARE)/man/man1" \
		"$(SHARE)/bash-completion/completions" "$(SHARE)/zsh/site-functions" "$(SHARE)/fish/vendor_completions.d"
	@install -m 755 bin/bp "$(DESTDIR)$(PREFIX)/bin"
	@install -m 644 config.schema.json "$(SHARE)/bp"
	@install -m 644 bin/extras/man/*.1 "$(SHARE)/man/man1"
	@install -m 644 bin/extras/completions/bp.bash "$(SHARE)/bash-completion/completions/bp"
	@install -m 644 bin/extras/completions/_bp "$(SHARE)/zsh/site-functions"
	@install -m 644 bin/extras/completions/bp.fish "$(SHARE)/fish/vendor_completions.d"
	@echo "Installed $(DESTDIR)$(PREFIX)/bin/bp"
	@[ -n "$(DESTDIR)" ] || [ "$$(command -v bp)" -ef "$(PREFIX)/bin/bp" ] || \
		echo 'Your shell does not find it yet. Add this to its startup file: export PATH="$(PREFIX)/bin:$$PATH"'

# Profiles, logins and the config stay.
uninstall:
	@rm -rf bin/extras && go run ./cmd/bpdist extras bin/extras
	@for page in $$(ls bin/extras/man); do rm -f "$(SHARE)/man/man1/$$page"; done
	rm -f "$(DESTDIR)$(PREFIX)/bin/bp" "$(SHARE)/bp/config.schema.json" "$(SHARE)/bash-completion/completions/bp" \
		"$(SHARE)/zsh/site-functions/_bp" "$(SHARE)/fish/vendor_completions.d/bp.fish"

docs:
	@mkdir -p bin
	go run ./cmd/bpdist reference >bin/commands.md
	@mv bin/commands.md docs/commands.md

# TARGETS narrows it, as in: make dist TARGETS=linux/amd64
dist: docs
	@.ci/setup dist
	rm -rf dist
	$(WITH_TOOLS) go run ./cmd/bpdist release dist $(TARGETS)

# Photograph the real TUI into docs/tui.png. It needs tmux.
picture: build
	@.ci/setup test
	go run ./tui/picture $(ARGS)
