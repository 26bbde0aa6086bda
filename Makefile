export CGO_ENABLED := 0

PREFIX    ?= /usr/local
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
FUZZTIME  ?= 10s
# Only this checkout's own history names a version, not that of a repository around it.
VERSION   ?= $(shell test -e .git && git describe --tags --always --dirty 2>/dev/null || echo dev)
OUT       := bin
BUILD     := go build -trimpath -ldflags '-s -w -X github.com/crumbs-tracker/crumbs/internal/build.version=$(VERSION)'
# No shell expands the ~ of PREFIX=~/.local once it is in quotes.
DEST      := $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
MODULES   := web/node_modules/.package-lock.json
PAGE      := internal/server/board/page/built/index.html
CHROMIUM  ?= $(shell command -v chromium || command -v chromium-browser || command -v google-chrome)
export CHROMIUM

.PHONY: build page help demo completions install uninstall dist test test-board race soak fuzz interop bench lint lint-board cross clean

build: ## Build cr and crumbsd into bin/, with the board if Node.js is here
	@$(MAKE) --silent --no-print-directory page || { rm -rf $(dir $(PAGE)); echo 'Building without the board. All else works.' >&2; }
	$(BUILD) -o $(OUT)/ ./cmd/cr ./cmd/crumbsd

page: $(PAGE)

$(PAGE): $(MODULES) web/index.html web/vite.config.ts $(shell find web/src ! -name '*.gen.ts')
	cd web && npm run --silent build

$(MODULES): web/package-lock.json
	@command -v npm >/dev/null || { echo "The board's page needs Node.js 20.19 or later, and npm." >&2; exit 1; }
	cd web && npm ci --include=dev --ignore-scripts --loglevel=error

help: ## List the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "  %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: build ## Show the main queries and a run of scripted agents, on the example project
	@scripts/demo

completions: build
	@mkdir -p bin/completions
	bin/cr completion bash >bin/completions/cr.bash
	bin/cr completion zsh >bin/completions/_cr
	bin/cr completion fish >bin/completions/cr.fish

install: completions ## Install both programs and the completions under PREFIX
	mkdir -p "$(DEST)/bin" "$(DEST)/share/bash-completion/completions" "$(DEST)/share/zsh/site-functions" "$(DEST)/share/fish/vendor_completions.d"
	install -m 755 bin/cr bin/crumbsd "$(DEST)/bin"
	install -m 644 bin/completions/cr.bash "$(DEST)/share/bash-completion/completions/cr"
	install -m 644 bin/completions/_cr "$(DEST)/share/zsh/site-functions"
	install -m 644 bin/completions/cr.fish "$(DEST)/share/fish/vendor_completions.d"

uninstall: ## Remove what install put under PREFIX
	cd "$(DEST)" && rm -f bin/cr bin/crumbsd share/bash-completion/completions/cr share/zsh/site-functions/_cr share/fish/vendor_completions.d/cr.fish

dist: page completions ## Write an archive for each of PLATFORMS, and checksums, to dist/
	@scripts/dist '$(VERSION)' $(PLATFORMS)

test: ## Run all tests; the board's need npm and Chromium, and are required if CI is set
	go test -timeout 20m ./...
	@if [ -n "$$CI" ] || { [ -n "$$CHROMIUM" ] && command -v npm >/dev/null; }; then $(MAKE) --no-print-directory test-board; \
	else echo "Skipping the board's browser tests, which need npm, and chromium on the PATH or in CHROMIUM."; fi

test-board: page build ## Drive the board in Chromium
	cd web && npm test

# -short cuts the property tests and the stories' third mode, which run on one goroutine.
race: ## Run the Go tests under the race detector (needs a C compiler)
	CGO_ENABLED=1 go test -race -short -timeout 30m ./...

soak: ## Run writers, readers, kill -9 and git against one store for 10 minutes
	CRUMBS_SOAK=10m go test ./test -run TestSoak -timeout 20m -v

# go test takes one fuzz target at a time, and left alone spends a short run shrinking its first input.
fuzz: ## Run each fuzz target for FUZZTIME
	@set -e; for dir in $$(go list -f '{{.Dir}}' ./... | sed 's|^$(CURDIR)|.|'); do \
		for target in $$(cat $$dir/*_test.go 2>/dev/null | sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*/\1/p'); do \
			echo "$$dir $$target"; \
			go test $$dir -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x; \
		done; \
	done

interop: ## Check the socket, MCP, graphs and cr run with third-party programs
	scripts/interop/run
	scripts/interop/agents/run

bench: build ## Time every command against its baseline; options go in BENCH_FLAGS
	go run ./scripts/bench $(BENCH_FLAGS)

lint: ## Run go vet and golangci-lint
	go vet ./...
	golangci-lint run

lint-board: $(MODULES) ## Run tsc and Biome on the board's page and its tests
	cd web && npm run --silent lint

cross: ## Vet the code for macOS
	GOOS=darwin GOARCH=arm64 go vet ./...

clean: ## Remove what was built
	rm -rf bin dist $(dir $(PAGE)) web/node_modules web/test-results web/src/api/schema.gen.ts
