export CGO_ENABLED := 0

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BUILD   := go build -trimpath -ldflags '-s -w -X github.com/crumbs-tracker/crumbs/internal/build.version=$(VERSION)'

.PHONY: build help demo test lint clean

build: ## Build cr and crumbsd into bin/
	$(BUILD) -o bin/ ./cmd/cr ./cmd/crumbsd

help: ## List the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "  %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: build ## Show the main queries on a copy of the example project
	@scripts/demo

test: ## Run all tests
	go test ./...

lint: ## Run go vet and golangci-lint
	go vet ./...
	golangci-lint run

clean: ## Remove what was built
	rm -rf bin dist
