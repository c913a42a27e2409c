.DEFAULT_GOAL := help
.PHONY: help build bin/amiroll test lint clean

# Nothing that the tests or the demo start may look for real credentials.
export AWS_EC2_METADATA_DISABLED := true

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sort | awk -F ':.*## ' '{ printf "  %-18s %s\n", $$1, $$2 }'

build: bin/amiroll ## Build the command into bin/

bin/amiroll:
	go build -o $@ ./cmd/amiroll

test: ## Run the tests that need only Go
	go test -timeout 30m ./...

lint: ## Run go vet and golangci-lint on all code, tests too
	scripts/tools.sh golangci-lint
	go vet -tags integration,live ./...
	$(WITH_TOOLS) golangci-lint run ./...

clean: ## Remove what the other targets made, less the installed programs
	rm -rf bin dist out

include $(wildcard mk/*.mk)
