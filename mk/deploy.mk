# Packages, and the tests that need more than Go.

VERSION ?= dev
# The command's os/arch, such as darwin/arm64; this machine's by default.
PLATFORM ?=
# Names from scripts/tools.sh, such as golangci-lint; all of them by default.
TOOLS ?=
# One part of the conformance run: rollouts, templates or stack; all of them by default.
PART ?=

WITH_TOOLS = PATH="$(CURDIR)/.tools/bin:$$PATH"
INTEGRATION_PACKAGES = $(sort $(dir $(shell grep -rlE --include='*_test.go' --exclude-dir='.?*' '^//go:build.*integration' .)))

.PHONY: dist release tools test-integration test-live

dist: ## Build the functions' zips, the command and the release archive into dist/
	go run ./tools/package -out dist -version $(VERSION) $(if $(PLATFORM),-platform $(PLATFORM))

release: ## Build the command for Linux, macOS and Windows, the module and their checksums into dist/
	go run ./tools/package -out dist -version $(VERSION) -only release

tools: ## Make sure of the pinned programs: on PATH, or else installed into .tools/
	scripts/tools.sh $(TOOLS)

test-integration: tools ## Test with Terraform, moto, the Lambda emulator and other real programs
	$(WITH_TOOLS) go test -tags integration -count 1 -parallel 5 -timeout 60m $(INTEGRATION_PACKAGES)

test-live: ## Try amiroll and its assumptions in your own AWS account, and destroy it all; asks first
	scripts/tools.sh terraform
	go build -o bin/test-live ./integration/live
	$(WITH_TOOLS) exec bin/test-live $(if $(PART),-part $(PART))
